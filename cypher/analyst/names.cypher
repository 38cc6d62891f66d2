// Purpose: list the names of all objects or of all attributes.
// Parameters: name; kind, which is 'object' or 'attribute'.
// Result: one row with the list names.
MATCH (l:ConceptLattice {name: $name})
RETURN CASE $kind
  WHEN 'object' THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o.name
  }
  WHEN 'attribute' THEN COLLECT {
    MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL RETURN a.name
  }
END AS names
