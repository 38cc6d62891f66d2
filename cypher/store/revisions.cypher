// Purpose: read the revisions from first to last, both included.
// Parameters: historyKey, first, last.
// Result: summary, difference, undoable and baseline of each revision, oldest first.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE $first <= r.number <= $last
RETURN r.summary AS summary, r.difference AS difference,
       r.undoable AS undoable, r.baseline AS baseline
ORDER BY r.number
