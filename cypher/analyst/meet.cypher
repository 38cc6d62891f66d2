// Purpose: find what some concepts make together, which is the highest concept below them all.
// Parameters: name; ids, a list of at least one concept id.
// Result: id; intent; support, which is null if the concept lies below an iceberg's threshold.
//   There is no row if an id is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $ids AS id
  MATCH (c:FormalConcept {latticeKey: l.key, id: id})
  USING INDEX SEEK c:FormalConcept(latticeKey, id)
  RETURN c
} AS concepts
WHERE size(concepts) = size($ids) > 0
WITH l, COLLECT {
  UNWIND concepts AS c
  UNWIND c.intent AS name
  WITH DISTINCT name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a ORDER BY a.support
} AS asked
WITH l, asked, asked[0] AS rarest, [a IN asked[1..] WHERE a.support < l.objects] AS others
WITH l, asked, CASE WHEN rarest IS NULL
  THEN COLLECT { MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o }
  ELSE reduce(left = [(rarest)<-[:HAS]-(o:FormalObject) | o], a IN others | CASE
    WHEN a.support < 4 * size(left) THEN [(a)<-[:HAS]-(o) WHERE o IN left | o]
    ELSE [o IN left WHERE EXISTS { (o)-[:HAS]->(a) }]
  END)
END AS extent
WITH l, asked, extent, extent[0] AS first
WITH l, size(extent) AS support, CASE WHEN first IS NULL
  THEN COLLECT { MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL RETURN a }
  ELSE [(first)-[:HAS]->(a:FormalAttribute) WHERE a IN asked OR a.support = l.objects
        OR a.support >= size(extent) AND all(o IN extent WHERE EXISTS { (o)-[:HAS]->(a) }) | a]
END AS intent
// Unwinding an empty intent would leave no row, so a null is added. collect drops it again.
UNWIND intent + [null] AS a
WITH DISTINCT l, support, a.name AS name, a.hash AS hash ORDER BY name
WITH l, support, collect(name) AS intent, collect(hash) AS hashes
RETURN toString(reduce(id = 0, hash IN hashes | (id + hash) % 4611686018427387904)) AS id, intent,
       CASE WHEN support >= l.minSupport OR support = l.objects THEN support END AS support
