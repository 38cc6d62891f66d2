// Purpose: delete concepts, objects or attributes.
// Parameters: nodes, a list of node numbers.
// Result: none.
UNWIND $nodes AS number
MATCH (n) WHERE id(n) = number
DETACH DELETE n
