// Purpose: count the relationships that users have attached to nodes of ours, before those go.
// Parameters: key; nodes, a list of node numbers, or null for all the nodes under that key;
//   historyKey, to count those on the ConceptLattice and its revisions too, or null.
// Result: attached.
CALL () {
  UNWIND $nodes AS number
  MATCH (n) WHERE id(n) = number
  RETURN n
  UNION ALL
  WITH $key AS key WHERE $nodes IS NULL
  CALL (key) {
    MATCH (n:FormalConcept {latticeKey: key}) WHERE n.support >= 0 RETURN n
    UNION ALL
    MATCH (n:FormalObject {latticeKey: key}) WHERE n.name IS NOT NULL RETURN n
    UNION ALL
    MATCH (n:FormalAttribute {latticeKey: key}) WHERE n.name IS NOT NULL RETURN n
    UNION ALL
    MATCH (n:ConceptLattice {historyKey: $historyKey}) RETURN n
    UNION ALL
    MATCH (n:LatticeRevision {historyKey: $historyKey}) WHERE n.number >= 0 RETURN n
  }
  RETURN n
}
MATCH (n)-[r]-(other)
WHERE NOT (
  type(r) IN ['SUBCONCEPT_OF', 'TREE_CHILD', 'HAS', 'INSTANCE_OF', 'INTRODUCES', 'TOP', 'BOTTOM']
  AND other:FormalConcept|FormalObject|FormalAttribute|ConceptLattice
  AND coalesce(other.latticeKey, other.key, '') = $key
)
RETURN count(DISTINCT r) AS attached
