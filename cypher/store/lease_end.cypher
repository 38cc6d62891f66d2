// Purpose: forget a lease, once its key is published or swept.
// Parameters: key.
// Result: none.
MATCH (lease:LatticeLease {key: $key})
DETACH DELETE lease
