// Purpose: find the concept of some attributes, or of the attributes that some objects share. If
//   neither are given, it is the top concept.
// Parameters: name; attributes and objects, which are lists of names.
// Result: id; intent, which has every attribute that follows from the given ones; support, which is
//   null if the concept lies below an iceberg's threshold. There is no row if a name is unknown.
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
// Unwinding an empty list would leave no row, so a null is added. collect drops it again.
UNWIND given + reduce(shared = coalesce(rows[0], []), row IN rows | [a IN shared WHERE a IN row])
  + [null] AS a
WITH DISTINCT l, given = [] AND rows <> [] AS closed, a ORDER BY a.support
WITH l, closed, collect(a) AS asked
WITH l, closed, asked, asked[0] AS rarest, [a IN asked | a.name] AS names
WITH l, CASE
  WHEN closed THEN names
  WHEN asked = [] THEN head([(l)-[:TOP]->(top) | top.intent])
  // Take any object that has all the attributes. Its own concept lies below the one we want, so
  // climb from there for as long as an upper neighbour still has them all.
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
  // An iceberg may lack that object's concept. So take the object's attributes, and keep those that
  // all the other matching objects have too.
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
