// Purpose: list some revisions.
// Parameters: historyKey, first, last.
// Result: number, time and summary of each revision from `first` to `last`, oldest first.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE $first <= r.number <= $last
RETURN r.number AS number, r.time.epochMillis AS time, r.summary AS summary
ORDER BY r.number
