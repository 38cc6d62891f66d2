// Purpose: extend a lease while holding its lock. A load cannot renew its lease once a sweep has
//   claimed it.
// Parameters: key; abandoned, the state that the lease must be in; seconds.
// Result: one row if it was renewed.
MATCH (lease:LatticeLease {key: $key})
SET lease._lock = true
REMOVE lease._lock
WITH lease WHERE lease.abandoned = $abandoned
SET lease.expires = timestamp() + 1000 * $seconds
RETURN lease.key AS key
