// Purpose: list a page of concepts, with the most objects first. The index of supports has them in
//   this order already.
// Parameters: name; attributes, which each concept must have; minSupport and maxSupport; minSize
//   and maxSize, which bound the size of the intent; offset; limit. A maximum or the limit may be
//   null.
// Result: id, intent, support.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (c:FormalConcept {latticeKey: l.key})
  USING INDEX SEEK c:FormalConcept(latticeKey, support)
  WHERE $minSupport <= c.support <= coalesce($maxSupport, l.objects)
    AND $minSize <= size(c.intent) <= coalesce($maxSize, l.attributes)
    AND all(a IN $attributes WHERE a IN c.intent)
  RETURN c ORDER BY c.latticeKey DESC, c.support DESC, toInteger(c.id)
  SKIP $offset LIMIT coalesce($limit, 2000000000)
}
RETURN c.id AS id, c.intent AS intent, c.support AS support
