// Purpose: check, without taking a lock, that a load's lease lasts for some more seconds.
// Parameters: key, seconds.
// Result: one row if it does.
MATCH (lease:LatticeLease {key: $key, abandoned: false})
WHERE lease.expires > timestamp() + 1000 * $seconds
RETURN lease.key AS key
