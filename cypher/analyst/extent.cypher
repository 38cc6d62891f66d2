// Purpose: the objects that have all of some attributes. Exact on an iceberg too.
// Parameters: name; attributes; limit, or null for all. If the attributes are a stored concept's
//   intent, the limit cuts each list of objects to its first names; otherwise all must be counted.
// Result: support; objects; ownObjects, those that have nothing else, and their ownObjectCount;
//   ownAttributes, those given that no other object has. Lists that are not cut are in no order.
//   No row if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a ORDER BY a.support
} AS given
WHERE size(given) = size($attributes)
WITH l, COLLECT { UNWIND given AS a RETURN DISTINCT a } AS asked
WITH l, asked, toString(reduce(id = 0, a IN asked | (id + a.hash) % 4611686018427387904)) AS id
OPTIONAL MATCH (c:FormalConcept {latticeKey: l.key, id: id})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
// If they are an intent, it is enough to test one attribute that each upper neighbour lacks.
WITH l, c, asked, CASE WHEN c IS NULL OR c.support = 0 THEN asked ELSE COLLECT {
  MATCH (c)-[:SUBCONCEPT_OF]->(upper:FormalConcept)
  // Both intents are sorted, so that is where they first differ.
  WITH c.intent AS intent, upper.intent AS kept
  WITH DISTINCT intent[head([at IN range(0, size(kept))
                             WHERE at = size(kept) OR kept[at] <> intent[at]])] AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a ORDER BY a.support
} END AS tests
WITH l, c, asked, tests, tests[0] AS rarest, tests[1..] AS others,
  COUNT { (c)<-[:INSTANCE_OF]-(:FormalObject) } AS owned
// A sort is charged for every list in its rows, so it comes before any long list has a name.
WITH l, c, asked, tests, rarest, others, owned, CASE
  WHEN owned > $limit THEN COLLECT {
    MATCH (c)<-[:INSTANCE_OF]-(o:FormalObject)
    RETURN o.name AS name ORDER BY name LIMIT coalesce($limit, 0)
  }
END AS firstOwn
WITH l, c, asked, owned, firstOwn, CASE
  WHEN c.support = 0 THEN []
  // Where they are common, the index of names gives the first few sooner than a column does.
  WHEN rarest IS NULL OR c.support > $limit AND $limit * l.objects < c.support * rarest.support
  THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key})
    WHERE o.name IS NOT NULL AND all(a IN tests WHERE EXISTS { (o)-[:HAS]->(a) })
    WITH o.latticeKey AS key, o.name AS name ORDER BY key, name
    LIMIT coalesce($limit, 2000000000)
    RETURN name
  }
  WHEN c.support > $limit THEN COLLECT {
    MATCH (rarest)<-[:HAS]-(o:FormalObject) WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN o.name AS name ORDER BY name LIMIT coalesce($limit, 0)
  }
  // Start from the rarest. Read a column whole, unless asking the few objects left is quicker.
  ELSE [o IN reduce(left = [(rarest)<-[:HAS]-(o:FormalObject) | o], a IN others | CASE
    WHEN a.support < 4 * size(left) THEN [(a)<-[:HAS]-(o) WHERE o IN left | o]
    ELSE [o IN left WHERE EXISTS { (o)-[:HAS]->(a) }]
  END) | o.name]
END AS objects
WITH c, asked, owned, objects,
  CASE WHEN asked = [] THEN l.objects ELSE coalesce(c.support, size(objects)) END AS support, CASE
  WHEN c IS NOT NULL THEN coalesce(firstOwn, [(c)<-[:INSTANCE_OF]-(o:FormalObject) | o.name])
  ELSE COLLECT {
    UNWIND objects AS name
    MATCH (o:FormalObject {latticeKey: l.key, name: name})
    USING INDEX SEEK o:FormalObject(latticeKey, name)
    WHERE COUNT { (o)-[:HAS]->(:FormalAttribute) } = size(asked)
    RETURN name
  }
END AS own
RETURN support, objects, own AS ownObjects,
  CASE WHEN c IS NULL THEN size(own) ELSE owned END AS ownObjectCount,
  [a IN asked WHERE a.support = support | a.name] AS ownAttributes
