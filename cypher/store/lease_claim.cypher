// Purpose: claim the keys whose leases have run out, in order to delete their nodes.
// Parameters: format, above which leases are left alone; seconds, for which the claim lasts.
// Result: a row with the key of each lease that was claimed.
MATCH (lease:LatticeLease)
WHERE lease.expires <= timestamp() AND lease.format <= $format
SET lease._lock = true
REMOVE lease._lock
WITH lease WHERE lease.expires <= timestamp()
SET lease.abandoned = true, lease.expires = timestamp() + 1000 * $seconds
RETURN lease.key AS key
