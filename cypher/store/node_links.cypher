// Purpose: list the objects and attributes, with their links to the user's own nodes.
// Parameters: key.
// Result: node, its number; isObject; name; and links, each as the relationship's number and the
//   element id of the user's node.
CALL () {
  MATCH (n:FormalObject {latticeKey: $key}) WHERE n.name IS NOT NULL
  RETURN n, true AS isObject
  UNION ALL
  MATCH (n:FormalAttribute {latticeKey: $key}) WHERE n.name IS NOT NULL
  RETURN n, false AS isObject
}
RETURN id(n) AS node, isObject, n.name AS name,
       [(n)-[r:STANDS_FOR {fcagraph: true}]->(theirs) | [id(r), elementId(theirs)]] AS links
