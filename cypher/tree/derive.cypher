// Purpose: derive the concept tree from the cover links, and compare it with the stored one.
//   A concept's parent is the upper neighbour whose intent wins in attribute order.
// Parameters: key, ranks (a map from attribute to rank).
// Result: id, of each concept whose stored parent is another; derived, the parent's id.
MATCH (c:FormalConcept {latticeKey: $key})
WHERE c.support > 0
CALL (c) {
  WITH COLLECT { UNWIND c.intent AS a RETURN a ORDER BY $ranks[a] } AS ranked
  OPTIONAL MATCH (c)-[:SUBCONCEPT_OF]->(upper:FormalConcept {latticeKey: $key})
  WITH upper, ranked, upper.intent AS intent
  RETURN upper AS parent
  ORDER BY [a IN ranked | a IN intent] DESC
  LIMIT 1
}
WITH c, parent
WHERE parent IS NOT NULL AND NOT EXISTS { (parent)-[:TREE_CHILD]->(c) }
RETURN c.id AS id, parent.id AS derived
