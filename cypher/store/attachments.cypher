// Purpose: find the labels, properties and relationships that users have put on our nodes.
// Parameters: key; concepts (ids), objects and attributes (names), where null means all of that
//   kind; historyKey, which brings in the ConceptLattice with its revisions and kept items unless
//   it is null; own, a map from each of our labels to the properties that we set.
// Result: a row for each node that has any, with node, its number; kind, our label on it; name, or
//   a concept's id; and the users' labels, properties (their keys) and relationships (their
//   numbers). The relationships include links, which are our own STANDS_FOR, so that those move too.
CALL () {
  UNWIND $concepts AS id
  MATCH (n:FormalConcept {latticeKey: $key, id: id})
  USING INDEX SEEK n:FormalConcept(latticeKey, id)
  RETURN n, 'FormalConcept' AS kind
  UNION ALL
  UNWIND $objects AS name
  MATCH (n:FormalObject {latticeKey: $key, name: name})
  USING INDEX SEEK n:FormalObject(latticeKey, name)
  RETURN n, 'FormalObject' AS kind
  UNION ALL
  UNWIND $attributes AS name
  MATCH (n:FormalAttribute {latticeKey: $key, name: name})
  USING INDEX SEEK n:FormalAttribute(latticeKey, name)
  RETURN n, 'FormalAttribute' AS kind
  UNION ALL
  WITH $key AS key WHERE $concepts IS NULL
  MATCH (n:FormalConcept {latticeKey: key}) WHERE n.id IS NOT NULL
  RETURN n, 'FormalConcept' AS kind
  UNION ALL
  WITH $key AS key WHERE $objects IS NULL
  MATCH (n:FormalObject {latticeKey: key}) WHERE n.name IS NOT NULL
  RETURN n, 'FormalObject' AS kind
  UNION ALL
  WITH $key AS key WHERE $attributes IS NULL
  MATCH (n:FormalAttribute {latticeKey: key}) WHERE n.name IS NOT NULL
  RETURN n, 'FormalAttribute' AS kind
  UNION ALL
  MATCH (n:ConceptLattice {historyKey: $historyKey})
  RETURN n, 'ConceptLattice' AS kind
  UNION ALL
  MATCH (n:LatticeRevision {historyKey: $historyKey}) WHERE n.number >= 0
  RETURN n, 'LatticeRevision' AS kind
  UNION ALL
  MATCH (l:ConceptLattice {historyKey: $historyKey})
  UNWIND [(l)-[:KEEPS]->(k:KeptItem) | k] AS n
  RETURN n, 'KeptItem' AS kind
}
WITH n, kind,
  [label IN labels(n) WHERE label <> kind] AS labels,
  [key IN keys(n) WHERE NOT key IN $own[kind]] AS properties,
  // Users may use our types too, so a relationship is ours only between the right kinds of node.
  [(n)-[r]-(other) WHERE NOT (
    CASE type(r)
      WHEN 'SUBCONCEPT_OF', 'TREE_CHILD' THEN kind = 'FormalConcept' AND other:FormalConcept
      WHEN 'HAS' THEN startNode(r):FormalObject AND endNode(r):FormalAttribute
      WHEN 'INSTANCE_OF' THEN startNode(r):FormalObject AND endNode(r):FormalConcept
      WHEN 'INTRODUCES' THEN startNode(r):FormalConcept AND endNode(r):FormalAttribute
      WHEN 'TOP', 'BOTTOM' THEN startNode(r):ConceptLattice AND endNode(r):FormalConcept
      WHEN 'KEEPS' THEN startNode(r):ConceptLattice AND endNode(r):KeptItem
      WHEN 'TIED_TO' THEN startNode(r):KeptItem AND endNode(r):FormalConcept
      ELSE false
    END AND (other:KeptItem OR coalesce(other.latticeKey, other.key, '') = $key)
  ) | id(r)] AS relationships
WHERE labels <> [] OR properties <> [] OR relationships <> []
RETURN id(n) AS node, kind, CASE kind WHEN 'FormalConcept' THEN n.id ELSE n.name END AS name,
       labels, properties, relationships,
       [(n)-[r:STANDS_FOR {fcagraph: true}]->() | id(r)] AS links
