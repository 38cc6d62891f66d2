// Purpose: list the concept tree's paths from the root to each leaf.
// Parameters: name; limit, which is null for all.
// Result: labels, with one for each node below the root, each sorted by code point; leaf and
//   support, the leaf's id and support. The paths come in no particular order.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(root)
WHERE root.support > 0
MATCH path = (root)-[:TREE_CHILD*0..]->(leaf)
WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
RETURN [node IN nodes(path)[1..] | node.treeLabel] AS labels, leaf.id AS leaf,
       leaf.support AS support
LIMIT coalesce($limit, 2000000000)
