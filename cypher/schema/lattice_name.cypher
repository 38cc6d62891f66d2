// Purpose: give each name to one lattice.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_lattice_name IF NOT EXISTS
FOR (l:ConceptLattice) REQUIRE l.name IS UNIQUE
