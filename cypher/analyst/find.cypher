// Purpose: the concept that some attributes, or all that some objects share, make together.
//   With neither, it is the top.
// Parameters: name; attributes and objects, lists of names.
// Result: id; intent, all that follows; support, null if the concept lies below an iceberg's
//   threshold. No row if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a
} AS given, COLLECT {
  UNWIND $objects AS name
  MATCH (o:FormalObject {latticeKey: l.key, name: name})
  RETURN [(o)-[:HAS]->(a:FormalAttribute) | a]
} AS rows
WHERE size(given) = size($attributes) AND size(rows) = size($objects)
WITH l, given = [] AND rows <> [] AS closed, COLLECT {
  UNWIND given + [a IN coalesce(rows[0], []) WHERE all(row IN rows WHERE a IN row)] AS a
  RETURN DISTINCT a ORDER BY a.support
} AS asked
WITH l, closed, asked, asked[0] AS rarest, [a IN asked | a.name] AS names
WITH l, CASE
  WHEN closed THEN names
  WHEN asked = [] THEN head([(l)-[:TOP]->(top) | top.intent])
  // Any one object that has them all lies below the concept, so climb from there while they last.
  WHEN l.minSupport <= 1 THEN head(COLLECT {
    MATCH (rarest)<-[:HAS]-(o:FormalObject)
    WHERE all(a IN asked[1..] WHERE EXISTS { (o)-[:HAS]->(a) })
    WITH o LIMIT 1
    MATCH (o)-[:INSTANCE_OF]->(own:FormalConcept)
    RETURN reduce(c = own, step IN own.intent[size(names)..] | coalesce(head(COLLECT {
      MATCH (c)-[:SUBCONCEPT_OF]->(upper:FormalConcept)
      WITH upper, upper.intent AS intent
      WHERE all(name IN names WHERE name IN intent)
      RETURN upper LIMIT 1
    }), c)).intent
  })
  // An iceberg may lack that object's concept, so keep those of its attributes that all have.
  ELSE head(COLLECT {
    WITH [(rarest)<-[:HAS]-(o:FormalObject)
          WHERE all(a IN asked[1..] WHERE EXISTS { (o)-[:HAS]->(a) }) | o] AS extent
    UNWIND extent[..1] AS first
    RETURN [(first)-[:HAS]->(a:FormalAttribute) WHERE a IN asked OR a.support = l.objects
            OR all(o IN extent WHERE EXISTS { (o)-[:HAS]->(a) }) | a.name]
  })
END AS closure
WITH l, COLLECT {
  UNWIND coalesce(closure, COLLECT {
    MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL RETURN a.name
  }) AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a ORDER BY name
} AS intent
WITH l, intent, toString(reduce(id = 0, a IN intent | (id + a.hash) % 4611686018427387904)) AS id
OPTIONAL MATCH (c:FormalConcept {latticeKey: l.key, id: id})
RETURN id, [a IN intent | a.name] AS intent, c.support AS support
