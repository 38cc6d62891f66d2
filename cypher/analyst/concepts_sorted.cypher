// Purpose: a page of concepts in any order, perhaps only of those that introduce an object or an
//   attribute, which form the AOC-poset. Those are reached from the context.
// Parameters: name; sort, 'support', 'size' or 'stability', largest first unless reverse is true;
//   introducing, 'objects', 'attributes', 'any' or null for all concepts; and as in concepts:
//   attributes, minSupport, maxSupport, minSize, maxSize, offset, limit.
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
  // A step of its own, or the planner may join these nodes with a scan of every lattice's links.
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
// Neo4j would keep c.intent in each row of the sort, but keeps nothing of properties(c).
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
// The sort holds its rows to the end, so the intents go into new ones, or they would fill the heap.
UNWIND [c] AS listed
RETURN listed.id AS id, listed.intent AS intent, listed.support AS support
