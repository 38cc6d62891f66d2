// Purpose: where an attribute's coupling comes from. Each node that has it in its label gives
//   ψ · λ^L once for each root-to-leaf path through that node.
// Parameters: name, attribute, leafDecay, branchDecay, limit.
// Result: one row: coupling, the sum; terms, their number; and largest, the first `limit` of them
//   as lists: node id, leaf id, the path's labels below the root, L, ψ, λ, share.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(root)
MATCH above = (root)-[:TREE_CHILD*0..]->(node)
WHERE $attribute IN node.treeLabel
WITH node, length(above) AS depth,
     coalesce(toFloat(node.support) / nodes(above)[1].support, 1.0) AS psi
MATCH (node)-[:TREE_CHILD*0..]->(leaf)
WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
WITH node, leaf, depth, psi, CASE leaf WHEN node THEN $leafDecay ELSE $branchDecay END AS decay
WITH {node: node, leaf: leaf, depth: depth, psi: psi, decay: decay} AS term,
     psi * decay ^ depth AS share
ORDER BY share DESC, node.id, leaf.id
WITH sum(share) AS coupling, collect(term {.*, share: share}) AS terms
RETURN coupling, size(terms) AS terms, COLLECT {
  UNWIND terms[..$limit] AS term
  WITH term, term.leaf AS leaf
  MATCH path = (leaf)<-[:TREE_CHILD*0..]-(root)
  WHERE NOT EXISTS { (root)<-[:TREE_CHILD]-() }
  RETURN [term.node.id, leaf.id, [n IN reverse(nodes(path))[1..] | n.treeLabel],
          term.depth, term.psi, term.decay, term.share]
} AS largest
