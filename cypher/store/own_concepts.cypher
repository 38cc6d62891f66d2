// Purpose: read each object's own concept, whose intent was the object's row when it was written.
// Parameters: key.
// Result: name, of the object; id and intent, of the concept.
MATCH (o:FormalObject {latticeKey: $key})
USING INDEX SEEK o:FormalObject(latticeKey, name)
WHERE o.name IS NOT NULL
WITH DISTINCT o
MATCH (o)-[:INSTANCE_OF]->(c:FormalConcept {latticeKey: $key})
RETURN o.name AS name, c.id AS id, c.intent AS intent
