// Purpose: delete a lattice's own node, which frees its name, and its kept items. Its other nodes
//   are deleted later.
// Parameters: name.
// Result: none.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (l)-[:KEEPS]->(k:KeptItem)
  DETACH DELETE k
}
DETACH DELETE l
