// Purpose: make a revision the lattice's latest.
// Parameters: name, header (properties to set), revision (properties of the LatticeRevision).
// Result: none.
MATCH (l:ConceptLattice {name: $name})
SET l += $header
CREATE (r:LatticeRevision)
SET r = $revision, r.time = datetime.realtime('UTC')
