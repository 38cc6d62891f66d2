// Purpose: list the latest revisions.
// Parameters: historyKey, first.
// Result: number, time and summary of each revision from `first` on, newest first.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE r.number >= $first
RETURN r.number AS number, r.time.epochMillis AS time, r.summary AS summary
ORDER BY r.number DESC
