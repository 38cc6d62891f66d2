// Purpose: read the objects, in the order of the context's rows.
// Parameters: key.
// Result: one row of two lists: names, and the nodes' numbers.
MATCH (o:FormalObject {latticeKey: $key})
USING INDEX SEEK o:FormalObject(latticeKey, name)
WHERE o.name IS NOT NULL
WITH o ORDER BY o.position
RETURN collect(o.name) AS names, collect(id(o)) AS nodes
