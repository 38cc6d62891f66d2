// Purpose: note on a lattice that its kept items have changed.
// Parameters: name; stamp, a random text.
// Result: stamp, or no row if the lattice keeps nothing, and so has no stamp.
MATCH (l:ConceptLattice {name: $name})
SET l.kept = CASE WHEN EXISTS { (l)-[:KEEPS]->(:KeptItem) } THEN $stamp END
WITH l.kept AS stamp WHERE stamp IS NOT NULL
RETURN stamp
