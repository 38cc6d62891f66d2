// Purpose: list the lattices.
// Parameters: none.
// Result: header, the properties of each ConceptLattice, by name.
MATCH (l:ConceptLattice)
RETURN l {.*, reading: null} AS header
ORDER BY l.name
