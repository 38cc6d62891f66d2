// Purpose: what some concepts make together: the highest concept below them all.
// Parameters: name; ids, of one concept or more.
// Result: id; intent; support, null if it lies below an iceberg's threshold. No row if an id is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $ids AS id MATCH (c:FormalConcept {latticeKey: l.key, id: id}) RETURN c
} AS concepts
WHERE size(concepts) = size($ids) > 0
WITH l, COLLECT {
  UNWIND concepts AS c
  UNWIND c.intent AS name
  WITH DISTINCT name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a ORDER BY a.support
} AS asked
WITH l, asked, asked[0] AS rarest, [a IN asked[1..] WHERE a.support < l.objects] AS others
WITH l, asked, CASE WHEN rarest IS NULL
  THEN COLLECT { MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o }
  ELSE [(rarest)<-[:HAS]-(o:FormalObject) WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) }) | o]
END AS extent
WITH l, asked, extent, extent[0] AS first
WITH l, extent, CASE WHEN first IS NULL
  THEN COLLECT {
    MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL RETURN a ORDER BY a.name
  }
  ELSE COLLECT {
    MATCH (first)-[:HAS]->(a:FormalAttribute)
    WHERE a IN asked OR a.support >= size(extent) AND all(o IN extent WHERE EXISTS { (o)-[:HAS]->(a) })
    RETURN a ORDER BY a.name
  }
END AS intent
RETURN toString(reduce(id = 0, a IN intent | (id + a.hash) % 4611686018427387904)) AS id,
  [a IN intent | a.name] AS intent,
  CASE WHEN size(extent) >= l.minSupport OR size(extent) = l.objects THEN size(extent) END AS support
