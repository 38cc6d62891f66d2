// Purpose: list the indexes that are ready. If all are, a load needs no right to create indexes.
// Parameters: none.
// Result: names, a list of fcagraph's indexes that are online.
SHOW INDEXES YIELD name, state
WHERE name STARTS WITH 'fcagraph_' AND state = 'ONLINE'
RETURN collect(name) AS names
