// Purpose: show where an attribute's coupling comes from. Each node that has the attribute in its
//   label gives a term ψ · λ^L for each path from the root to a leaf through that node.
// Parameters: name, attribute, leafDecay, branchDecay, limit.
// Result: one row with coupling, the sum; terms, their number; and largest, the first `limit` of
//   them. Each is a list: node id, leaf id, the path's labels below the root, L, ψ, λ, share.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(root)
MATCH above = (root)-[:TREE_CHILD*0..]->(node)
WHERE $attribute IN node.treeLabel
WITH node, length(above) AS depth,
     coalesce(toFloat(node.support) / nodes(above)[1].support, 1.0) AS psi
MATCH (node)-[:TREE_CHILD*0..]->(leaf)
WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
WITH node, leaf, depth, psi, CASE leaf WHEN node THEN $leafDecay ELSE $branchDecay END AS decay
// All the terms of one node are equal, so only those that are returned need a row each.
WITH node, depth, psi, decay, count(*) AS leaves
WITH node, depth, psi, decay, leaves, psi * decay ^ depth AS share
ORDER BY share DESC, node.id
WITH sum(share * leaves) AS coupling, sum(leaves) AS terms,
     collect([node, depth, psi, decay, share])[..$limit] AS nodes
RETURN coupling, terms, COLLECT {
  UNWIND nodes AS term
  WITH term[0] AS node, term[1..] AS numbers
  CALL (node) {
    MATCH (node)-[:TREE_CHILD*0..]->(leaf)
    WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
    WITH DISTINCT leaf
    RETURN leaf ORDER BY leaf.id LIMIT $limit
  }
  WITH node, leaf, numbers LIMIT $limit
  MATCH path = (leaf)<-[:TREE_CHILD*0..]-(root)
  WHERE NOT EXISTS { (root)<-[:TREE_CHILD]-() }
  RETURN [node.id, leaf.id, [n IN reverse(nodes(path))[1..] | n.treeLabel]] + numbers
} AS largest
