// Purpose: read the attribute order.
// Parameters: key.
// Result: one row with the list names.
MATCH (a:FormalAttribute {latticeKey: $key})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WHERE a.name IS NOT NULL
WITH a ORDER BY a.rank
RETURN collect(a.name) AS names
