// Purpose: point a lattice at its top and its bottom.
// Parameters: name, key, top, bottom (null below an iceberg's threshold), oldKey.
// Result: none.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (l)-[old:TOP|BOTTOM]->(:FormalConcept {latticeKey: $oldKey})
  DELETE old
}
MATCH (top:FormalConcept {latticeKey: $key, id: $top})
USING INDEX SEEK top:FormalConcept(latticeKey, id)
CREATE (l)-[:TOP]->(top)
WITH l
MATCH (bottom:FormalConcept {latticeKey: $key, id: $bottom})
USING INDEX SEEK bottom:FormalConcept(latticeKey, id)
CREATE (l)-[:BOTTOM]->(bottom)
