// Purpose: move users' relationships from nodes that will be deleted to the nodes that replace
//   them. Neo4j cannot move a relationship, so each is deleted and created again.
// Parameters: relationships, a list of their numbers; successors, a map from an old node's number,
//   as text, to the new node's. An end that is not in it stays.
// Result: none.
UNWIND $relationships AS number
MATCH ()-[old]->() WHERE id(old) = number
WITH old, type(old) AS type, properties(old) AS values,
     [n IN [startNode(old), endNode(old)] | coalesce($successors[toString(id(n))], id(n))] AS ends
CALL (old, type, values, ends) {
  MATCH (start) WHERE id(start) = ends[0]
  MATCH (end) WHERE id(end) = ends[1]
  DELETE old
  CREATE (start)-[new:$(type)]->(end)
  SET new = values
}
