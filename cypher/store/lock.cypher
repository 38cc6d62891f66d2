// Purpose: wait for other writers, and keep them out until this transaction ends.
// Parameters: name.
// Result: header, as it is under the lock, or no row if the name is free.
MATCH (l:ConceptLattice {name: $name})
SET l._lock = true
REMOVE l._lock
RETURN l {.*, reading: null} AS header
