// Purpose: tell whether the indexes are ready, so that most loads need no right to create any.
// Parameters: none.
// Result: names, of this project's indexes that are online.
SHOW INDEXES YIELD name, state
WHERE name STARTS WITH 'fcagraph_' AND state = 'ONLINE'
RETURN collect(name) AS names
