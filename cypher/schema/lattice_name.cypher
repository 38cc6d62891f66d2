// Purpose: keep two lattices from having the same name.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_lattice_name IF NOT EXISTS
FOR (l:ConceptLattice) REQUIRE l.name IS UNIQUE
