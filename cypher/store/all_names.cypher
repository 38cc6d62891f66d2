// Purpose: read the concepts that the lattice, its objects and its attributes are linked to, for
//   verify.
// Parameters: name, key.
// Result: kind, which is 'object', 'attribute' or 'end' (the top or the bottom); name; facts, a
//   list whose last entry lists the linked concepts' ids. An attribute's facts start with its
//   support, rank and hash.
MATCH (o:FormalObject {latticeKey: $key}) WHERE o.name IS NOT NULL
RETURN 'object' AS kind, o.name AS name,
       [[(o)-[:INSTANCE_OF]->(c:FormalConcept {latticeKey: $key}) | c.id]] AS facts
UNION ALL
MATCH (a:FormalAttribute {latticeKey: $key}) WHERE a.name IS NOT NULL
RETURN 'attribute' AS kind, a.name AS name,
       [a.support, a.rank, a.hash,
        [(a)<-[:INTRODUCES]-(c:FormalConcept {latticeKey: $key}) | c.id]] AS facts
UNION ALL
MATCH (l:ConceptLattice {name: $name})
UNWIND ['TOP', 'BOTTOM'] AS end
RETURN 'end' AS kind, end AS name,
       [[(l)-[r]->(c:FormalConcept {latticeKey: $key}) WHERE type(r) = end | c.id]] AS facts
