// Purpose: read how a lattice's source was read.
// Parameters: name.
// Result: reading, as JSON.
MATCH (l:ConceptLattice {name: $name})
RETURN coalesce(l.reading, '{}') AS reading
