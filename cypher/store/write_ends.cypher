// Purpose: point a lattice at its top and its bottom.
// Parameters: name; key; top and bottom, their ids, where bottom is null if it lies below an
//   iceberg's threshold; oldKey, the key of the concepts that the lattice pointed at before.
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
