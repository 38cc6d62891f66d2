// Purpose: check that the database answers, and learn its name from the summary.
// Parameters: none.
// Result: one row.
RETURN 1 AS answer
