// Purpose: put the objects and the attributes in the order of a new source.
// Parameters: key; objects and attributes, maps from each name to its position.
// Result: none.
CALL () {
  MATCH (n:FormalObject {latticeKey: $key})
  USING INDEX SEEK n:FormalObject(latticeKey, name)
  WHERE n.name IS NOT NULL
  RETURN n, $objects[n.name] AS position
  UNION ALL
  MATCH (n:FormalAttribute {latticeKey: $key})
  USING INDEX SEEK n:FormalAttribute(latticeKey, name)
  WHERE n.name IS NOT NULL
  RETURN n, $attributes[n.name] AS position
}
WITH n, position WHERE n.position <> position
SET n.position = position
