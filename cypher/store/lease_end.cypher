// Purpose: delete a lease, once its nodes have been published or deleted.
// Parameters: key.
// Result: none.
MATCH (lease:LatticeLease {key: $key})
DETACH DELETE lease
