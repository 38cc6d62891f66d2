// Purpose: delete one batch of the nodes under a key that no lattice has. Another sweep may have
//   deleted some already, and Neo4j reuses node numbers, so each node's key is checked.
// Parameters: key; nodes, a list of node numbers.
// Result: none.
UNWIND $nodes AS number
MATCH (n) WHERE id(n) = number
WITH n
WHERE n:FormalConcept|FormalObject|FormalAttribute|LatticeRevision
  AND coalesce(n.latticeKey, n.historyKey) = $key
DETACH DELETE n
