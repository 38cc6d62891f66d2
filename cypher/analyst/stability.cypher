// Purpose: measure how robust some concepts are. Δ is the least number of objects that a concept
//   loses if it gains an attribute; at the bottom it is the support. On an iceberg, a concept with
//   no stored lower neighbour has only a bound, Δ > support - threshold. The query concepts_sorted
//   can sort by Δ.
// Parameters: name; ids.
// Result: id; delta; exact, which is false if delta is only a lower bound; ownObjects and
//   ownAttributes, which the concept introduces.
MATCH (l:ConceptLattice {name: $name})
UNWIND $ids AS id
MATCH (c:FormalConcept {latticeKey: l.key, id: id})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
CALL (c) { MATCH (c)<-[:SUBCONCEPT_OF]-(lower:FormalConcept) RETURN max(lower.support) AS next }
WITH id, c, next,
  CASE WHEN EXISTS { (c)<-[:BOTTOM]-(l) } OR c.support = 0 THEN 0
       WHEN c.support < l.minSupport THEN c.support - 1 ELSE l.minSupport - 1 END AS hidden
RETURN id, c.support - coalesce(next, hidden) AS delta, next IS NOT NULL OR hidden = 0 AS exact,
  [(c)<-[:INSTANCE_OF]-(o:FormalObject) | o.name] AS ownObjects,
  [(c)-[:INTRODUCES]->(a:FormalAttribute) | a.name] AS ownAttributes
