// Purpose: whether every object with the premise has the conclusion. Exact on an iceberg too.
// Parameters: name; premise and conclusion, lists of attributes; limit, or null for all.
// Result: holds; support, of the premise; counterexampleCount; counterexamples, by name, each a
//   list of the object and then the attributes that it lacks. No row if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $premise AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a ORDER BY a.support
} AS premise, COLLECT {
  UNWIND $conclusion AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  RETURN a ORDER BY name
} AS conclusion
WHERE size(premise) = size($premise) AND size(conclusion) = size($conclusion)
WITH l, premise[0] AS rarest, premise[1..] AS others,
     [a IN conclusion WHERE a.support < l.objects AND NOT a IN premise] AS open
WITH open, CASE WHEN rarest IS NULL
  THEN COLLECT { MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o }
  ELSE [(rarest)<-[:HAS]-(o:FormalObject) WHERE all(a IN others WHERE EXISTS { (o)-[:HAS]->(a) }) | o]
END AS extent
WITH size(extent) AS support, COLLECT {
  UNWIND extent AS o
  WITH o, [a IN open WHERE NOT EXISTS { (o)-[:HAS]->(a) } | a.name] AS missing
  WHERE missing <> []
  RETURN [o.name] + missing ORDER BY o.name
} AS failing
RETURN failing = [] AS holds, support, size(failing) AS counterexampleCount,
       failing[..coalesce($limit, support)] AS counterexamples
