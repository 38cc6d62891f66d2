// Purpose: create objects.
// Parameters: key, names, position (of the first).
// Result: nodes, the new nodes' numbers.
UNWIND range(0, size($names) - 1) AS i
CREATE (o:FormalObject {latticeKey: $key, name: $names[i], position: $position + i})
RETURN collect(id(o)) AS nodes
