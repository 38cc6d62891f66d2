// Purpose: a concept and its neighbours: the ways to widen it and to narrow it by one step.
// Parameters: name; id; limit, for each list of neighbours, or null for all.
// Result: intent; support; upperCount and lowerCount; upper and lower, lists of [id, intent,
//   support], most objects first. No row if no concept has this id.
MATCH (l:ConceptLattice {name: $name})
MATCH (c:FormalConcept {latticeKey: l.key, id: $id})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
RETURN c.intent AS intent, c.support AS support,
  COUNT { (c)-[:SUBCONCEPT_OF]->(:FormalConcept) } AS upperCount,
  COUNT { (c)<-[:SUBCONCEPT_OF]-(:FormalConcept) } AS lowerCount,
  COLLECT {
    MATCH (c)-[:SUBCONCEPT_OF]->(n:FormalConcept)
    WITH n ORDER BY n.support DESC, toInteger(n.id) LIMIT coalesce($limit, 2000000000)
    RETURN [n.id, n.intent, n.support]
  } AS upper,
  COLLECT {
    MATCH (c)<-[:SUBCONCEPT_OF]-(n:FormalConcept)
    WITH n ORDER BY n.support DESC, toInteger(n.id) LIMIT coalesce($limit, 2000000000)
    RETURN [n.id, n.intent, n.support]
  } AS lower
