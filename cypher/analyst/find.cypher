// Purpose: the concept that some attributes, or all that some objects share, make together.
//   With neither, it is the top.
// Parameters: name; attributes and objects, lists of names.
// Result: id; intent, all that follows; support, null if the concept lies below an iceberg's
//   threshold. No row if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a
} AS given, COLLECT {
  UNWIND $objects AS name
  MATCH (o:FormalObject {latticeKey: l.key, name: name})
  USING INDEX SEEK o:FormalObject(latticeKey, name)
  RETURN [(o)-[:HAS]->(a:FormalAttribute) | a]
} AS rows
WHERE size(given) = size($attributes) AND size(rows) = size($objects)
// The null keeps a row if nothing is asked, and collect leaves it out.
UNWIND given + reduce(shared = coalesce(rows[0], []), row IN rows | [a IN shared WHERE a IN row])
  + [null] AS a
WITH DISTINCT l, given = [] AND rows <> [] AS closed, a ORDER BY a.support
WITH l, closed, collect(a) AS asked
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
    RETURN last(reduce(way = [own], step IN range(1, size(own.intent) - size(names)) |
      CASE WHEN size(way) < step THEN way ELSE way + COLLECT {
        WITH last(way) AS here
        MATCH (here)-[:SUBCONCEPT_OF]->(upper:FormalConcept)
        WITH upper, upper.intent AS intent
        WHERE all(name IN names WHERE name IN intent)
        RETURN upper LIMIT 1
      } END)).intent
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
UNWIND coalesce(closure, COLLECT {
  MATCH (a:FormalAttribute {latticeKey: l.key}) WHERE a.name IS NOT NULL RETURN a.name
}) + [null] AS name
OPTIONAL MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WITH DISTINCT l, name, a.hash AS hash ORDER BY name
WITH l, collect(name) AS intent, collect(hash) AS hashes
WITH l, intent, toString(reduce(id = 0, hash IN hashes | (id + hash) % 4611686018427387904)) AS id
OPTIONAL MATCH (c:FormalConcept {latticeKey: l.key, id: id})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
RETURN id, intent, c.support AS support
