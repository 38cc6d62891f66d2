// Purpose: read the attributes and the crosses. Objects are given by their node numbers, which are
//   quicker to read than their names.
// Parameters: key.
// Result: name, rank, support, and nodes, the numbers of the nodes that have the attribute. The
//   rows are in the order of the context's columns.
MATCH (a:FormalAttribute {latticeKey: $key})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WHERE a.name IS NOT NULL
RETURN a.name AS name, a.rank AS rank, a.support AS support, [(a)<-[:HAS]-(o) | id(o)] AS nodes
ORDER BY a.position
