// Purpose: check that the database answers. The summary of the result has the database's name.
// Parameters: none.
// Result: one row.
RETURN 1 AS answer
