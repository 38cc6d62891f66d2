// Purpose: the objects that have all of some attributes. Exact on an iceberg too.
// Parameters: name; attributes.
// Result: support; objects; ownObjects, those that have nothing else; ownAttributes, those given
//   that no other object has. The lists are in no order. No row if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a ORDER BY a.support
} AS given
WHERE size(given) = size($attributes)
WITH l, COLLECT { UNWIND given AS a RETURN DISTINCT a } AS asked
WITH l, asked, toString(reduce(id = 0, a IN asked | (id + a.hash) % 4611686018427387904)) AS id
OPTIONAL MATCH (c:FormalConcept {latticeKey: l.key, id: id})
// If they are an intent, it is enough to test one attribute that each upper neighbour lacks.
WITH l, c, asked, CASE WHEN c IS NULL OR c.support = 0 THEN asked ELSE COLLECT {
  MATCH (c)-[:SUBCONCEPT_OF]->(upper:FormalConcept)
  WITH upper.intent AS kept
  WITH DISTINCT head([a IN asked WHERE NOT a.name IN kept]) AS a
  RETURN a ORDER BY a.support
} END AS tests
WITH l, c, asked, tests[0] AS rarest, tests[1..] AS others
// Start from the rarest. Read a column whole, unless asking the few objects left is quicker.
WITH l, c, asked, CASE
  WHEN c.support = 0 THEN []
  WHEN rarest IS NULL THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o.name
  }
  ELSE [o IN reduce(left = [(rarest)<-[:HAS]-(o:FormalObject) | o], a IN others | CASE
    WHEN a.support < 4 * size(left) THEN [(a)<-[:HAS]-(o) WHERE o IN left | o]
    ELSE [o IN left WHERE EXISTS { (o)-[:HAS]->(a) }]
  END) | o.name]
END AS objects
RETURN size(objects) AS support, objects, CASE
    WHEN c IS NOT NULL THEN [(c)<-[:INSTANCE_OF]-(o:FormalObject) | o.name]
    ELSE COLLECT {
      UNWIND objects AS name
      MATCH (o:FormalObject {latticeKey: l.key, name: name})
      WHERE COUNT { (o)-[:HAS]->(:FormalAttribute) } = size(asked)
      RETURN name
    }
  END AS ownObjects,
  [a IN asked WHERE a.support = size(objects) | a.name] AS ownAttributes
