// Purpose: delete a lattice's own node, which frees its name. Its other nodes are deleted later.
// Parameters: name.
// Result: none.
MATCH (l:ConceptLattice {name: $name})
DETACH DELETE l
