// Purpose: list the children of some nodes of the concept tree.
// Parameters: key, ids.
// Result: one row with children, which lists each child as [id, parent's id, label, support, number
//   of children].
UNWIND $ids AS id
MATCH (parent:FormalConcept {latticeKey: $key, id: id})
USING INDEX SEEK parent:FormalConcept(latticeKey, id)
// DISTINCT makes this a separate step. Without it, outdated statistics may lead Neo4j to scan all
// tree edges.
WITH DISTINCT id, parent
MATCH (parent)-[:TREE_CHILD]->(c)
RETURN collect([c.id, id, c.treeLabel, c.support, COUNT { (c)-[:TREE_CHILD]->() }]) AS children
