// Purpose: read what the lattice, its objects and its attributes point at, for verify.
// Parameters: name, key.
// Result: kind, name, and facts: a list that ends with a list of concept ids.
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
