// Purpose: set properties of concepts, objects or attributes. A null removes one.
// Parameters: nodes (numbers) and properties (maps), as parallel lists.
// Result: none.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (n) WHERE id(n) = $nodes[i]
SET n += $properties[i]
