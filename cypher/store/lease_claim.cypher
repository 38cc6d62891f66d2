// Purpose: claim, for sweeping, the keys whose leases have run out.
// Parameters: format (newer ones are left alone), seconds.
// Result: key, of each.
MATCH (lease:LatticeLease)
WHERE lease.expires <= timestamp() AND lease.format <= $format
SET lease._lock = true
REMOVE lease._lock
WITH lease WHERE lease.expires <= timestamp()
SET lease.abandoned = true, lease.expires = timestamp() + 1000 * $seconds
RETURN lease.key AS key
