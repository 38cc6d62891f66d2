// Purpose: free a name. The lattice's other nodes are swept afterwards.
// Parameters: name.
// Result: none.
MATCH (l:ConceptLattice {name: $name})
DETACH DELETE l
