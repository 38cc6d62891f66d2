// Purpose: wait until a new index can be used.
// Parameters: name.
// Result: none.
CALL db.awaitIndex($name, 300)
