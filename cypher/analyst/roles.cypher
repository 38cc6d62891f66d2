// Purpose: the kept roles, each with its concept.
// Parameters: name.
// Result: role; attributes; objects, those assigned to it; concept, an id; and support, the number
//   of objects that have all of its attributes today. The last two are null if the role names an
//   attribute that is gone, or if its concept lies below an iceberg's threshold.
MATCH (l:ConceptLattice {name: $name})
UNWIND [(l)-[:KEEPS]->(k:KeptItem {kind: 'role'}) | k] AS k
WITH k, head([(k)-[:TIED_TO]->(c:FormalConcept) | c]) AS c ORDER BY k.position
RETURN k.name AS role, k.attributes AS attributes, k.objects AS objects, c.id AS concept,
       c.support AS support
