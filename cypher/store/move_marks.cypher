// Purpose: move users' labels and properties from nodes that will be deleted to the nodes that
//   replace them. They are removed from the old node first, because the user may have a uniqueness
//   constraint on them.
// Parameters: moves, a list of maps with old and new (node numbers), labels and properties (keys).
// Result: none.
UNWIND $moves AS move
CALL (move) {
  MATCH (old) WHERE id(old) = move.old
  MATCH (new) WHERE id(new) = move.new
  WITH old, new, properties(old) AS values
  FOREACH (label IN move.labels | REMOVE old:$(label))
  FOREACH (key IN move.properties | REMOVE old[key] SET new[key] = values[key])
  FOREACH (label IN move.labels | SET new:$(label))
}
