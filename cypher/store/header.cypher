// Purpose: read a lattice's key, revision and counts.
// Parameters: name.
// Result: header, or no row if the name is free.
MATCH (l:ConceptLattice {name: $name})
RETURN l {.*, reading: null} AS header
