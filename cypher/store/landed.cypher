// Purpose: find out whether a commit took effect, after the connection broke during it.
// Parameters: historyKey, number, operation.
// Result: one row if that operation made that revision.
MATCH (r:LatticeRevision {historyKey: $historyKey, number: $number})
WHERE r.operation = $operation
RETURN r.number AS number
