// Purpose: delete the relationship of ours that leads from each start to its end.
// Parameters: starts and ends, as parallel lists of node numbers.
// Result: none.
UNWIND range(0, size($starts) - 1) AS i
MATCH (start) WHERE id(start) = $starts[i]
MATCH (end) WHERE id(end) = $ends[i]
CALL (start, end) {
  MATCH (start)-[r:SUBCONCEPT_OF|TREE_CHILD|HAS|INSTANCE_OF|INTRODUCES]->(end)
  DELETE r
}
