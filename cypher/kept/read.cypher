// Purpose: read the items that are kept beside a lattice.
// Parameters: name; kinds, a list; within, a list of attributes to read only the items that have
//   no others, or null for all.
// Result: node, its number; item, its properties; and ties, the ids of the concepts that it is tied
//   to. They come in the order of their kind.
MATCH (l:ConceptLattice {name: $name})
UNWIND [(l)-[:KEEPS]->(k:KeptItem) | k] AS k
WITH k
WHERE k.kind IN $kinds AND ($within IS NULL OR all(a IN k.attributes WHERE a IN $within))
WITH k ORDER BY k.kind, k.position
RETURN id(k) AS node, properties(k) AS item, [(k)-[:TIED_TO]->(c:FormalConcept) | c.id] AS ties
