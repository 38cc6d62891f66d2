// Purpose: list a page of concepts in any order. It can keep to the concepts that introduce an
//   object or an attribute (the AOC-poset), which it reaches from those objects and attributes.
// Parameters: name; sort, which is 'support', 'size' or 'stability', with the largest first unless
//   reverse is true; introducing, which is 'objects', 'attributes', 'any', or null for all
//   concepts. The others are as in the query concepts: attributes, minSupport, maxSupport, minSize,
//   maxSize, offset and limit.
// Result: id, intent, support.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  WITH l WHERE $introducing IS NULL
  MATCH (c:FormalConcept {latticeKey: l.key})
  USING INDEX SEEK c:FormalConcept(latticeKey, support)
  WHERE c.support >= $minSupport
  RETURN c
  UNION
  WITH l WHERE $introducing IN ['objects', 'any']
  MATCH (o:FormalObject {latticeKey: l.key})
  USING INDEX SEEK o:FormalObject(latticeKey, name)
  WHERE o.name IS NOT NULL
  // DISTINCT makes this a separate step. Without it, Neo4j may plan to scan the links of every
  // lattice.
  WITH DISTINCT o
  MATCH (o)-[:INSTANCE_OF]->(c:FormalConcept)
  RETURN c
  UNION
  WITH l WHERE $introducing IN ['attributes', 'any']
  MATCH (a:FormalAttribute {latticeKey: l.key})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  WHERE a.name IS NOT NULL
  WITH DISTINCT a
  MATCH (a)<-[:INTRODUCES]-(c:FormalConcept)
  RETURN c
}
// Neo4j caches c.intent in every row that it sorts, which takes much memory. It does not cache what
// is read through properties(c).
WITH l, c WHERE $minSupport <= c.support <= coalesce($maxSupport, l.objects)
  AND ($minSize = 0 AND $maxSize IS NULL
       OR $minSize <= size(properties(c).intent) <= coalesce($maxSize, l.attributes))
  AND all(a IN $attributes WHERE a IN properties(c).intent)
WITH c, CASE $sort
  WHEN 'support' THEN c.support
  WHEN 'size' THEN size(properties(c).intent)
  WHEN 'stability' THEN c.support - coalesce(
    head(COLLECT {
      MATCH (c)<-[:SUBCONCEPT_OF]-(lower:FormalConcept)
      RETURN lower.support AS support ORDER BY support DESC LIMIT 1
    }),
    CASE WHEN size(properties(c).intent) = l.attributes OR c.support = 0 THEN 0
         WHEN c.support < l.minSupport THEN c.support - 1 ELSE l.minSupport - 1 END)
END AS value
ORDER BY CASE WHEN $reverse THEN value ELSE -value END, c.support DESC, toInteger(c.id)
SKIP $offset LIMIT coalesce($limit, 2000000000)
// Neo4j keeps the sorted rows until the query ends. UNWIND makes new rows for the intents, so that
// they do not pile up in the heap.
UNWIND [c] AS listed
RETURN listed.id AS id, listed.intent AS intent, listed.support AS support
