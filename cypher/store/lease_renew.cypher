// Purpose: extend a lease, under its lock. A load cannot renew once a sweep has claimed its nodes.
// Parameters: key, abandoned (what the caller takes it to be), seconds.
// Result: one row if it was renewed.
MATCH (lease:LatticeLease {key: $key})
SET lease._lock = true
REMOVE lease._lock
WITH lease WHERE lease.abandoned = $abandoned
SET lease.expires = timestamp() + 1000 * $seconds
RETURN lease.key AS key
