// Purpose: move users' labels and properties from nodes that are going to their successors. They
//   leave the old node first, since a uniqueness constraint of the user's may cover them.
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
