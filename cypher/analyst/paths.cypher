// Purpose: the concept tree's paths from the root to each leaf.
// Parameters: name; limit, or null for all.
// Result: labels, one for each node below the root, each sorted by code point; leaf, its id; and
//   its support. The paths come in no particular order.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(root)
WHERE root.support > 0
MATCH path = (root)-[:TREE_CHILD*0..]->(leaf)
WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
RETURN [node IN nodes(path)[1..] | node.treeLabel] AS labels, leaf.id AS leaf,
       leaf.support AS support
LIMIT coalesce($limit, 2000000000)
