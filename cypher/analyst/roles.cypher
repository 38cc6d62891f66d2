// Purpose: the kept roles, each with its concept.
// Parameters: name.
// Result: role; attributes; objects, those assigned to it; concept, an id; and support, the number
//   of objects that have all of its attributes today. The last two are null if the role names an
//   attribute that is gone, or if its concept lies below an iceberg's threshold.
MATCH (:ConceptLattice {name: $name})-[:KEEPS]->(k:KeptItem {kind: 'role'})
OPTIONAL MATCH (k)-[:TIED_TO]->(c:FormalConcept)
WITH k, c ORDER BY k.position
RETURN k.name AS role, k.attributes AS attributes, k.objects AS objects, c.id AS concept,
       c.support AS support
