// Purpose: tell whether every object that has the premise also has the conclusion. The answer is
//   exact on an iceberg too.
// Parameters: name; premise and conclusion, which are lists of attributes.
// Result: holds; support, the number of objects that have the premise; counterexamples, with a map
//   {missing, objects} for each attribute of the conclusion that some of them lack. There is no row
//   if a name is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $premise AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a ORDER BY a.support
} AS premise, COLLECT {
  UNWIND $conclusion AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a
} AS conclusion
WHERE size(premise) = size($premise) AND size(conclusion) = size($conclusion)
WITH l, premise[0] AS rarest, premise[1..] AS others,
     [a IN conclusion WHERE a.support < l.objects AND NOT a IN premise] AS open
WITH open, CASE
  WHEN rarest IS NULL THEN COLLECT {
    MATCH (o:FormalObject {latticeKey: l.key}) WHERE o.name IS NOT NULL RETURN o
  }
  ELSE reduce(left = [(rarest)<-[:HAS]-(o:FormalObject) | o], a IN others | CASE
    WHEN a.support < 4 * size(left) THEN [(a)<-[:HAS]-(o) WHERE o IN left | o]
    ELSE [o IN left WHERE EXISTS { (o)-[:HAS]->(a) }]
  END)
END AS extent
WITH size(extent) AS support, [a IN open | [a.name, CASE
  WHEN a.support < 4 * size(extent)
    THEN head([holders IN [[(a)<-[:HAS]-(o) | o]] | [o IN extent WHERE NOT o IN holders | o.name]])
  ELSE [o IN extent WHERE NOT EXISTS { (o)-[:HAS]->(a) } | o.name]
END]] AS lacking
RETURN all(pair IN lacking WHERE pair[1] = []) AS holds, support,
       [pair IN lacking WHERE pair[1] <> [] | {missing: pair[0], objects: pair[1]}] AS counterexamples
