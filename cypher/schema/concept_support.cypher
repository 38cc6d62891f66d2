// Purpose: list a lattice's concepts, in order of support.
// Parameters: none.
// Result: none.
CREATE INDEX fcagraph_concept_support IF NOT EXISTS
FOR (c:FormalConcept) ON (c.latticeKey, c.support)
