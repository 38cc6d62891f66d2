// Purpose: find where a walk of the tree starts.
// Parameters: name, key, id (null for the top).
// Result: node, a list: id, parent's id, label, support, degree; and depth. No row if it is no node.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(top:FormalConcept {latticeKey: $key})
MATCH (c:FormalConcept {latticeKey: $key, id: coalesce($id, top.id)})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
WHERE c.treeLabel IS NOT NULL
RETURN
  [c.id, head([(parent)-[:TREE_CHILD]->(c) | parent.id]), c.treeLabel, c.support,
   COUNT { (c)-[:TREE_CHILD]->() }] AS node,
  COUNT { (c)<-[:TREE_CHILD*]-() } AS depth
