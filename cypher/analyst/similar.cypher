// Purpose: list the objects that are most like a given one, by the Jaccard index of their
//   attributes. Objects without attributes are like each other. The answer is exact on an iceberg
//   too.
// Parameters: name; object; limit, which is null for all objects that share something with it.
// Result: object; similarity; and three lists of attributes: shared, missing (which the listed
//   object lacks) and extra (which only it has). The most similar come first, and ties go by name.
MATCH (l:ConceptLattice {name: $name})
MATCH (one:FormalObject {latticeKey: l.key, name: $object})
USING INDEX SEEK one:FormalObject(latticeKey, name)
WITH l, one, COUNT { (one)-[:HAS]->(:FormalAttribute) } AS size
CALL (l, one, size) {
  MATCH (one)-[:HAS]->(a:FormalAttribute)
  WITH DISTINCT a
  MATCH (a)<-[:HAS]-(o)
  WITH o, count(*) AS shared
  WHERE o:FormalObject
  RETURN o,
    toFloat(shared) / (size + COUNT { (o)-[:HAS]->(:FormalAttribute) } - shared) AS similarity
  UNION ALL
  WITH l WHERE size = 0
  MATCH (o:FormalObject {latticeKey: l.key})
  WHERE o.name IS NOT NULL AND NOT EXISTS { (o)-[:HAS]->(:FormalAttribute) }
  RETURN o, 1.0 AS similarity
}
WITH one, o, similarity WHERE o <> one
WITH one, o, similarity ORDER BY similarity DESC, o.name LIMIT coalesce($limit, 2000000000)
WITH o, similarity, [(one)-[:HAS]->(a:FormalAttribute) | a.name] AS own,
     [(o)-[:HAS]->(a:FormalAttribute) | a.name] AS row
RETURN o.name AS object, similarity, [a IN own WHERE a IN row] AS shared,
       [a IN own WHERE NOT a IN row] AS missing, [a IN row WHERE NOT a IN own] AS extra
