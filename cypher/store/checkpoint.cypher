// Purpose: find the latest revision that holds the whole context.
// Parameters: historyKey.
// Result: number and checkpoint, or no row if no revision has one.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE r.number >= 0 AND r.checkpoint IS NOT NULL
WITH r ORDER BY r.number DESC LIMIT 1
RETURN r.number AS number, r.checkpoint AS checkpoint
