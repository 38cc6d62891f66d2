// Purpose: show a concept and its neighbours, which widen or narrow it by one step.
// Parameters: name; id; limit, which cuts each list of neighbours and is null for all.
// Result: intent and support; upperCount and lowerCount, the numbers of neighbours; upper and
//   lower, which list each neighbour as [id, intent, support], with the most objects first. There
//   is no row if an id is unknown.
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
