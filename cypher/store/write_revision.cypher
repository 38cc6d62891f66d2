// Purpose: make a revision the lattice's latest. A backup also brings the revisions before it.
// Parameters: name, header (properties to set), revisions (the properties of each LatticeRevision,
//   where a time of null means now).
// Result: none.
MATCH (l:ConceptLattice {name: $name})
SET l += $header
FOREACH (revision IN $revisions |
  CREATE (r:LatticeRevision)
  SET r = revision, r.time = coalesce(revision.time, datetime.realtime('UTC'))
)
