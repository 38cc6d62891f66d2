// Purpose: find the node at which a walk of the concept tree starts.
// Parameters: name, key, id (null for the top).
// Result: node, as [id, parent's id, label, support, number of children], and its depth. There is
//   no row if the id is not in the tree.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(top:FormalConcept {latticeKey: $key})
MATCH (c:FormalConcept {latticeKey: $key, id: coalesce($id, top.id)})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
WHERE c.treeLabel IS NOT NULL
RETURN
  [c.id, head([(parent)-[:TREE_CHILD]->(c) | parent.id]), c.treeLabel, c.support,
   COUNT { (c)-[:TREE_CHILD]->() }] AS node,
  COUNT { (c)<-[:TREE_CHILD*]-() } AS depth
