// Purpose: take a free name. Of two takers at once, the second waits and finds it taken.
// Parameters: name.
// Result: free, whether it was.
MERGE (l:ConceptLattice {name: $name})
RETURN l.key IS NULL AS free
