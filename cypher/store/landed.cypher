// Purpose: settle a commit whose outcome is unknown.
// Parameters: historyKey, number, operation.
// Result: one row if that operation made that revision.
MATCH (r:LatticeRevision {historyKey: $historyKey, number: $number})
WHERE r.operation = $operation
RETURN r.number AS number
