// Purpose: create or change kept items, and tie each to its concept and to no other.
// Parameters: name; key; items, a list of maps with node (its number, or null for a new one),
//   properties to set, and concept (an id, or null for none).
// Result: none.
MATCH (l:ConceptLattice {name: $name})
UNWIND $items AS item
CALL (l, item) {
  WITH l WHERE item.node IS NULL
  CREATE (l)-[:KEEPS]->(k:KeptItem)
  RETURN k
  UNION ALL
  MATCH (k) WHERE id(k) = item.node
  RETURN k
}
SET k += item.properties
WITH k, item
OPTIONAL MATCH (c:FormalConcept {latticeKey: $key, id: item.concept})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
CALL (k, c) {
  MATCH (k)-[tie:TIED_TO]->(other:FormalConcept) WHERE c IS NULL OR other <> c
  DELETE tie
}
WITH k, c WHERE c IS NOT NULL
MERGE (k)-[:TIED_TO]->(c)
