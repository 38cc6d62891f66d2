// Purpose: derive the concept tree from the cover links, and compare it with the stored one. A
//   concept's parent is the upper neighbour that has the earliest attribute, in the attribute
//   order, on which the neighbours differ.
// Parameters: key, ranks (a map from attribute to rank).
// Result: a row for each concept whose stored parent is wrong, with its id, and with derived, the
//   id of the right parent.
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
