// Purpose: index the concepts by id, and keep the ids unique within a lattice.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_concept_id IF NOT EXISTS
FOR (c:FormalConcept) REQUIRE (c.latticeKey, c.id) IS UNIQUE
