// Purpose: create the node of a new lattice. If two writers do so at once, the second waits and
//   then finds the name taken.
// Parameters: name.
// Result: free, which tells whether the name was free.
MERGE (l:ConceptLattice {name: $name})
RETURN l.key IS NULL AS free
