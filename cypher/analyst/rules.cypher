// Purpose: list the rules that nearly hold (the Luxenburger basis). Each cover link gives one rule,
//   whose premise is the upper intent and whose conclusion is what the lower intent adds.
// Parameters: name; minSupport, a number of objects; minConfidence; limit, which is null for all.
// Result: premise; conclusion; support, the number of objects that have both; confidence; lift. The
//   highest confidence comes first, and then the highest support. An iceberg gives only the rules
//   that reach its threshold.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (lower:FormalConcept {latticeKey: l.key})
  USING INDEX SEEK lower:FormalConcept(latticeKey, support)
  WHERE lower.support >= CASE WHEN $minSupport > 1 THEN $minSupport ELSE 1 END
  // DISTINCT makes this a separate step. Without it, Neo4j may plan to scan the links of every
  // lattice.
  WITH DISTINCT lower
  MATCH (lower)-[link:SUBCONCEPT_OF]->(upper)
  WITH link, upper, lower.support AS support, toFloat(lower.support) / upper.support AS confidence
  WHERE confidence >= $minConfidence AND upper:FormalConcept
  // Rules that tie are grouped. Sorting the groups, and then each group, takes far less memory than
  // sorting all rules at once.
  WITH confidence, support, collect(link) AS ties
  ORDER BY confidence DESC, support DESC LIMIT coalesce($limit, 2000000000)
  CALL (ties) {
    UNWIND ties AS link
    WITH startNode(link) AS lower, endNode(link) AS upper
    RETURN lower, upper ORDER BY toInteger(upper.id), toInteger(lower.id)
  }
  RETURN lower, upper, confidence
  LIMIT coalesce($limit, 2000000000)
}
WITH l, lower, confidence, upper.intent AS premise
WITH l, lower, confidence, premise, [a IN lower.intent WHERE NOT a IN premise] AS conclusion
// The lift needs the support of the conclusion, which need not be an intent. Its concept is found
// by climbing from the lower concept for as long as the intents contain it.
WITH l, lower, confidence, premise, conclusion, CASE size(conclusion)
  WHEN 1 THEN head(COLLECT {
    MATCH (a:FormalAttribute {latticeKey: l.key, name: conclusion[0]})
    USING INDEX SEEK a:FormalAttribute(latticeKey, name)
    RETURN a.support
  })
  ELSE last(reduce(way = [lower], step IN range(1, size(premise)) |
    CASE WHEN size(way) < step THEN way ELSE way + COLLECT {
      WITH last(way) AS here
      MATCH (here)-[:SUBCONCEPT_OF]->(above:FormalConcept)
      WITH above, above.intent AS intent
      WHERE all(a IN conclusion WHERE a IN intent)
      RETURN above LIMIT 1
    } END)).support
END AS expected
RETURN premise, conclusion, lower.support AS support, confidence,
       confidence * l.objects / expected AS lift
