// Purpose: set the supports of concepts.
// Parameters: key; ids and supports, as parallel lists.
// Result: none.
UNWIND range(0, size($ids) - 1) AS i
MATCH (c:FormalConcept {latticeKey: $key, id: $ids[i]})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
SET c.support = $supports[i]
