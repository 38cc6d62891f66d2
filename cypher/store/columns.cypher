// Purpose: read the attributes and the crosses. Node numbers spare a property read for each cross.
// Parameters: key.
// Result: name, rank, support, and the numbers of the nodes that have the attribute, in the order
//   in which the attributes came.
MATCH (a:FormalAttribute {latticeKey: $key})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WHERE a.name IS NOT NULL
RETURN a.name AS name, a.rank AS rank, a.support AS support, [(a)<-[:HAS]-(o) | id(o)] AS nodes
ORDER BY a.position
