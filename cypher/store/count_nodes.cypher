// Purpose: count the nodes under a key, before it is published.
// Parameters: key.
// Result: concepts, objects, attributes.
RETURN
  COUNT { MATCH (c:FormalConcept {latticeKey: $key}) WHERE c.support >= 0 } AS concepts,
  COUNT { MATCH (o:FormalObject {latticeKey: $key}) WHERE o.name IS NOT NULL } AS objects,
  COUNT { MATCH (a:FormalAttribute {latticeKey: $key}) WHERE a.name IS NOT NULL } AS attributes
