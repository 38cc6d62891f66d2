// Purpose: prove that the database works. The count comes from its statistics, so it is instant.
// Parameters: none.
// Result: nodes.
CYPHER 5
MATCH (n) RETURN count(n) AS nodes
