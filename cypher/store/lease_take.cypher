// Purpose: mark the nodes under a key as unpublished: being written, or abandoned and to be swept.
// Parameters: key, format, abandoned, seconds (until others may sweep them).
// Result: none.
MERGE (lease:LatticeLease {key: $key})
SET lease.format = $format, lease.abandoned = $abandoned,
    lease.expires = timestamp() + 1000 * $seconds
