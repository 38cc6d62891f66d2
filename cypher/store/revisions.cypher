// Purpose: read the revisions from first to last, both included.
// Parameters: historyKey, first, last.
// Result: summary, difference, undoable, baseline and afterSync of each revision, oldest first.
MATCH (r:LatticeRevision {historyKey: $historyKey})
WHERE $first <= r.number <= $last
RETURN r.summary AS summary, r.difference AS difference,
       r.undoable AS undoable, r.baseline AS baseline, r.afterSync AS afterSync
ORDER BY r.number
