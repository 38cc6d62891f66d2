// Purpose: unfold one level of the tree.
// Parameters: key, ids.
// Result: children, one list of lists: id, parent's id, label, support, degree.
UNWIND $ids AS id
MATCH (parent:FormalConcept {latticeKey: $key, id: id})
USING INDEX SEEK parent:FormalConcept(latticeKey, id)
// A step of its own, or stale statistics may lead the planner to scan all tree edges.
WITH DISTINCT id, parent
MATCH (parent)-[:TREE_CHILD]->(c)
RETURN collect([c.id, id, c.treeLabel, c.support, COUNT { (c)-[:TREE_CHILD]->() }]) AS children
