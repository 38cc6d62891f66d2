// Purpose: delete one batch of the nodes under a key that no lattice has. Nodes with many
//   relationships, which are attributes and the bottom, come last, when they have few left.
// Parameters: key, size.
// Result: deleted.
CALL () {
  MATCH (n:FormalObject {latticeKey: $key}) WHERE n.name IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:FormalConcept {latticeKey: $key}) WHERE n.support > 0 RETURN n
  UNION ALL
  MATCH (n:FormalConcept {latticeKey: $key}) WHERE n.id IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:FormalAttribute {latticeKey: $key}) WHERE n.name IS NOT NULL RETURN n
  UNION ALL
  MATCH (n:LatticeRevision {historyKey: $key}) WHERE n.number >= 0 RETURN n
}
WITH DISTINCT n LIMIT $size
DETACH DELETE n
RETURN count(*) AS deleted
