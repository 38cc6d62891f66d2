// Purpose: move users' labels and properties from nodes that are going to their successors. They
//   leave the old node first, since a uniqueness constraint of the user's may cover them.
// Parameters: moves, a list of [old node's number, new node's number, labels, property keys].
// Result: none.
UNWIND $moves AS move
CALL (move) {
  MATCH (old) WHERE id(old) = move[0]
  MATCH (new) WHERE id(new) = move[1]
  WITH old, new, properties(old) AS values
  FOREACH (label IN move[2] | REMOVE old:$(label))
  FOREACH (key IN move[3] | REMOVE old[key] SET new[key] = values[key])
  FOREACH (label IN move[2] | SET new:$(label))
}
