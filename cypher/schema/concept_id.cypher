// Purpose: find a concept by its id, which no other concept of its lattice has.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_concept_id IF NOT EXISTS
FOR (c:FormalConcept) REQUIRE (c.latticeKey, c.id) IS UNIQUE
