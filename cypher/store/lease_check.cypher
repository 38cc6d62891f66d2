// Purpose: check, without a lock, that a load's lease outlasts the transaction that asks.
// Parameters: key, seconds.
// Result: one row if it does.
MATCH (lease:LatticeLease {key: $key, abandoned: false})
WHERE lease.expires > timestamp() + 1000 * $seconds
RETURN lease.key AS key
