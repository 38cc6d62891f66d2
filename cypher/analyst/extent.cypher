// Purpose: list the objects that have all of some attributes. The answer is exact on an iceberg
//   too.
// Parameters: name; attributes; limit, which is null for all. If the attributes are the intent of a
//   stored concept, the limit cuts each list of objects to its first names. Whole numbers come
//   first, by their value. Otherwise all objects must be read to be counted, and no list is cut.
// Result: support; objects; ownObjects, which have no other attribute, and ownObjectCount, their
//   number; ownAttributes, the given attributes that no other object has. A list that was not cut
//   is in no particular order. There is no row if a name is unknown.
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
// If the attributes are a concept's intent, not all of them need to be tested. For each upper
// neighbour, it is enough to test one attribute that the neighbour lacks.
WITH l, c, asked, CASE WHEN c IS NULL OR c.support = 0 THEN asked ELSE COLLECT {
  MATCH (c)-[:SUBCONCEPT_OF]->(upper:FormalConcept)
  // Both intents are sorted, so the first place where they differ holds such an attribute.
  WITH c.intent AS intent, upper.intent AS kept
  WITH DISTINCT intent[head([at IN range(0, size(kept))
                             WHERE at = size(kept) OR kept[at] <> intent[at]])] AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a ORDER BY a.support
} END AS tests
WITH l, c, asked, tests, tests[0] AS rarest, tests[1..] AS others,
  COUNT { (c)<-[:INSTANCE_OF]-(:FormalObject) } AS owned
// Neo4j counts every list in a row towards the memory that sorting the row takes. So the own
// objects are sorted here, before the long list of all objects is added to the row.
WITH l, c, asked, tests, rarest, others, owned, CASE
  WHEN owned > $limit THEN COLLECT {
    MATCH (c)<-[:INSTANCE_OF]-(o:FormalObject)
    RETURN o.name AS name ORDER BY CASE WHEN name =~ '0|[1-9][0-9]*' THEN size(name) END, name
    LIMIT coalesce($limit, 0)
  }
END AS firstOwn,
  // If many objects match, reading all objects in the order of their names finds the first few
  // sooner than reading and sorting the rarest attribute's objects.
  rarest IS NULL OR c.support > $limit AND $limit * l.objects < c.support * rarest.support AS many
// The index has 10 before 2. But where objects are numbered, counting up finds them in order.
WITH l, c, asked, tests, rarest, others, owned, firstOwn, many, CASE
  WHEN many AND c.support > $limit AND EXISTS { (:FormalObject {latticeKey: l.key, name: '1'}) }
  THEN COLLECT {
    UNWIND range(0, l.objects) AS number
    MATCH (o:FormalObject {latticeKey: l.key, name: toString(number)})
    USING INDEX SEEK o:FormalObject(latticeKey, name)
    WHERE all(a IN tests WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN toString(number) LIMIT coalesce($limit, 0)
  }
END AS counted
WITH l, c, asked, owned, firstOwn, CASE
  WHEN c.support = 0 THEN []
  WHEN size(counted) = $limit THEN counted
  // Here every object is asked for, so none needs to be tested or sorted.
  WHEN rarest IS NULL AND $limit IS NULL THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o.name
  }
  WHEN many THEN (COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key})
    USING INDEX SEEK o:FormalObject(latticeKey, name)
    WHERE '0' <= o.name < ':' AND o.name =~ '0|[1-9][0-9]*'
    WITH o, o.name AS name ORDER BY size(name), name
    WHERE all(a IN tests WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN name LIMIT coalesce($limit, 0)
  } + COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key})
    WHERE o.name IS NOT NULL AND NOT o.name =~ '0|[1-9][0-9]*'
      AND all(a IN tests WHERE EXISTS { (o)-[:HAS]->(a) })
    WITH o.latticeKey AS key, o.name AS name ORDER BY key, name
    LIMIT coalesce($limit, 0)
    RETURN name
  })[..coalesce($limit, 0)]
  WHEN c.support > $limit THEN COLLECT {
    MATCH (rarest)<-[:HAS]-(o:FormalObject) WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN o.name AS name ORDER BY CASE WHEN name =~ '0|[1-9][0-9]*' THEN size(name) END, name
    LIMIT coalesce($limit, 0)
  }
  // Start with the objects of the rarest attribute, and keep those that have each of the others. If
  // many objects are left, read the attribute's whole column. If few are, test each of them.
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
