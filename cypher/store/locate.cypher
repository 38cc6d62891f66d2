// Purpose: find the nodes that an edit refers to.
// Parameters: key; concepts (ids), objects (names), attributes (names).
// Result: one row of three lists of node numbers, in the order asked for.
RETURN
  COLLECT {
    UNWIND $concepts AS id
    MATCH (c:FormalConcept {latticeKey: $key, id: id})
    USING INDEX SEEK c:FormalConcept(latticeKey, id)
    RETURN id(c)
  } AS concepts,
  COLLECT {
    UNWIND $objects AS name
    MATCH (o:FormalObject {latticeKey: $key, name: name})
    USING INDEX SEEK o:FormalObject(latticeKey, name)
    RETURN id(o)
  } AS objects,
  COLLECT {
    UNWIND $attributes AS name
    MATCH (a:FormalAttribute {latticeKey: $key, name: name})
    USING INDEX SEEK a:FormalAttribute(latticeKey, name)
    RETURN id(a)
  } AS attributes
