// Purpose: each attribute's coupling. On every root-to-leaf path of the concept tree, a node at
//   depth L gives each attribute of its label ψ · λ^L: λ is the leaf or the branch decay, and ψ is
//   the node's support over that of the path's first node below the root.
// Parameters: name, leafDecay, branchDecay; part and parts, 0 and 1 for all paths. With more parts,
//   the subtrees at depth 5 are dealt out among them, to run at once, and the results add up.
// Result: attribute, coupling, strongest first. An attribute that is on no node is left out.
MATCH (:ConceptLattice {name: $name})-[:TOP]->(root)
WHERE root.support > 0
MATCH upper = (root)-[:TREE_CHILD*0..5]->(fork)
WHERE toInteger(fork.id) % $parts = $part
  AND (length(upper) = 5 OR NOT EXISTS { (fork)-[:TREE_CHILD]->() })
WITH root, fork, nodes(upper)[..-1] AS above
MATCH lower = (fork)-[:TREE_CHILD*0..]->(leaf)
WHERE NOT EXISTS { (leaf)-[:TREE_CHILD]->() }
WITH above + nodes(lower) AS nodes, size(above) + length(lower) AS last, root.support AS objects
WITH nodes, last, objects, nodes[1].support AS first
UNWIND range(0, last) AS depth
// The weight leaves out the node's own support, so that each node's properties are read once.
WITH nodes[depth] AS node,
     sum(CASE depth WHEN 0 THEN 1.0 / objects
                    WHEN last THEN $leafDecay ^ depth / first
                    ELSE $branchDecay ^ depth / first END) AS weight
WITH node.treeLabel AS label, sum(weight * node.support) AS share
UNWIND label AS attribute
RETURN attribute, sum(share) AS coupling
ORDER BY coupling DESC
