// Purpose: find the last of some revisions that holds the whole context.
// Parameters: historyKey, first, last.
// Result: number and checkpoint, or no row if no revision from `first` to `last` has one.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE $first <= r.number <= $last AND r.checkpoint IS NOT NULL
WITH r ORDER BY r.number DESC LIMIT 1
RETURN r.number AS number, r.checkpoint AS checkpoint
