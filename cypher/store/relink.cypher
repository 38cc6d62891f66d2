// Purpose: delete some links to the user's own nodes, and create others.
// Parameters: stale, the numbers of the relationships to delete; links, each with ours (the number
//   of our node), theirs (an element id), and the property and value that name their node.
// Result: none.
CALL () {
  UNWIND $stale AS number
  MATCH ()-[r]->() WHERE id(r) = number
  DELETE r
}
UNWIND $links AS link
MATCH (ours) WHERE id(ours) = link.ours
// Neo4j reuses the id of a deleted node, so the node must still have its name.
MATCH (theirs) WHERE elementId(theirs) = link.theirs AND theirs[link.property] = link.value
CREATE (ours)-[:STANDS_FOR {fcagraph: true}]->(theirs)
