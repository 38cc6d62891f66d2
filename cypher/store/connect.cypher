// Purpose: create relationships. Each node is looked up once, however many of them it has.
// Parameters: nodes, a list of node numbers; and a list for each type of relationship:
//   subconceptOf, treeChild, has, instanceOf and introduces. These lists hold positions in `nodes`,
//   two for each relationship: first its start and then its end.
// Result: none.
UNWIND $nodes AS number
MATCH (n) WHERE id(n) = number
WITH collect(n) AS n
WHERE size(n) = size($nodes)
CALL (n) {
  UNWIND range(1, size($subconceptOf) - 1, 2) AS i
  WITH n[$subconceptOf[i - 1]] AS lower, n[$subconceptOf[i]] AS upper
  CREATE (lower)-[:SUBCONCEPT_OF]->(upper)
}
CALL (n) {
  UNWIND range(1, size($treeChild) - 1, 2) AS i
  WITH n[$treeChild[i - 1]] AS parent, n[$treeChild[i]] AS child
  CREATE (parent)-[:TREE_CHILD]->(child)
}
CALL (n) {
  UNWIND range(1, size($has) - 1, 2) AS i
  WITH n[$has[i - 1]] AS object, n[$has[i]] AS attribute
  CREATE (object)-[:HAS]->(attribute)
}
CALL (n) {
  UNWIND range(1, size($instanceOf) - 1, 2) AS i
  WITH n[$instanceOf[i - 1]] AS object, n[$instanceOf[i]] AS concept
  CREATE (object)-[:INSTANCE_OF]->(concept)
}
CALL (n) {
  UNWIND range(1, size($introduces) - 1, 2) AS i
  WITH n[$introduces[i - 1]] AS concept, n[$introduces[i]] AS attribute
  CREATE (concept)-[:INTRODUCES]->(attribute)
}
