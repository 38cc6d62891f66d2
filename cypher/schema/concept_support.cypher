// Purpose: index the concepts by support, so that they can be listed in that order.
// Parameters: none.
// Result: none.
CREATE INDEX fcagraph_concept_support IF NOT EXISTS
FOR (c:FormalConcept) ON (c.latticeKey, c.support)
