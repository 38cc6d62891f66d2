// Purpose: read the attributes and the crosses. Node numbers spare a property read for each cross.
// Parameters: key.
// Result: name, rank, and the numbers of the nodes that have the attribute, in the order they came.
MATCH (a:FormalAttribute {latticeKey: $key})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WHERE a.name IS NOT NULL
RETURN a.name AS name, a.rank AS rank, [(a)<-[:HAS]-(o) | id(o)] AS nodes
ORDER BY a.position
