// Purpose: where no object has all of some attributes, the largest parts of them that some have.
// Parameters: name; attributes; limit, or null for all.
// Result: kept, a part to which none of the others can be added; dropped, those others; support.
//   Longest first, then most objects. No row if no object has any of them.
MATCH (l:ConceptLattice {name: $name})
UNWIND COLLECT { UNWIND $attributes AS name RETURN DISTINCT name ORDER BY name } AS name
MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WITH DISTINCT name, a
MATCH (a)<-[:HAS]-(o:FormalObject)
WITH o, collect(name) AS kept
WITH kept, count(*) AS support
ORDER BY size(kept) DESC, support DESC, kept
// A part can lie only within a longer one, and those come first.
WITH reduce(largest = [], part IN collect({kept: kept, support: support}) | CASE
  WHEN size(largest) >= $limit THEN largest
  WHEN any(other IN largest WHERE all(name IN part.kept WHERE name IN other.kept)) THEN largest
  ELSE largest + part
END) AS largest
UNWIND largest AS part
RETURN part.kept AS kept, [name IN $attributes WHERE NOT name IN part.kept] AS dropped,
       part.support AS support
