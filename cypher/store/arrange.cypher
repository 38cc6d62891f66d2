// Purpose: put the objects and the attributes in the order of a new source.
// Parameters: key; objects and attributes, lists of all the names.
// Result: none.
CALL () {
  UNWIND range(0, size($objects) - 1) AS position
  MATCH (n:FormalObject {latticeKey: $key, name: $objects[position]})
  USING INDEX SEEK n:FormalObject(latticeKey, name)
  RETURN n, position
  UNION ALL
  UNWIND range(0, size($attributes) - 1) AS position
  MATCH (n:FormalAttribute {latticeKey: $key, name: $attributes[position]})
  USING INDEX SEEK n:FormalAttribute(latticeKey, name)
  RETURN n, position
}
WITH n, position WHERE n.position <> position
SET n.position = position
