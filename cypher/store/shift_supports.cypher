// Purpose: add 1 to the support of each concept that holds an object, or subtract 1. Following the
//   links is nearly twice as quick as finding each concept by its id.
// Parameters: key, object (its name), step (1 or -1), skipped (numbers of nodes to leave alone).
// Result: none.
MATCH (o:FormalObject {latticeKey: $key, name: $object})
USING INDEX SEEK o:FormalObject(latticeKey, name)
WITH DISTINCT o
MATCH (o)-[:INSTANCE_OF]->()-[:SUBCONCEPT_OF*0..]->(c)
WITH DISTINCT c
WHERE c.latticeKey = $key AND NOT id(c) IN $skipped
SET c.support = c.support + $step
