// Purpose: check that the database works. Neo4j keeps this count, so no node is read.
// Parameters: none.
// Result: nodes.
CYPHER 5
MATCH (n) RETURN count(n) AS nodes
