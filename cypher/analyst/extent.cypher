// Purpose: the objects that have all of some attributes. Exact on an iceberg too.
// Parameters: name; attributes; limit, for each list of objects, or null for all.
// Result: support; objects, by name; ownObjects, those that have nothing else, and ownObjectCount;
//   ownAttributes, those given that no other object has. No row if a name is unknown.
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
WITH c, asked, CASE
  WHEN c.support = 0 THEN []
  WHEN rarest IS NULL THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o
  }
  ELSE COLLECT {
    MATCH (rarest)<-[:HAS]-(o:FormalObject)
    WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN o
  }
END AS extent
WITH asked, extent, CASE
  WHEN c IS NULL THEN [o IN extent WHERE COUNT { (o)-[:HAS]->(:FormalAttribute) } = size(asked)]
  ELSE [(c)<-[:INSTANCE_OF]-(o:FormalObject) | o]
END AS own
RETURN size(extent) AS support,
  COLLECT {
    UNWIND extent AS o RETURN o.name AS name ORDER BY name LIMIT coalesce($limit, 2000000000)
  } AS objects,
  COLLECT {
    UNWIND own AS o RETURN o.name AS name ORDER BY name LIMIT coalesce($limit, 2000000000)
  } AS ownObjects,
  size(own) AS ownObjectCount,
  COLLECT {
    UNWIND asked AS a WITH a WHERE a.support = size(extent) RETURN a.name AS name ORDER BY name
  } AS ownAttributes
