// Purpose: find the largest parts of a set of attributes that some object has. This helps when no
//   object has the whole set.
// Parameters: name; attributes; limit, which is null for all.
// Result: kept, a part to which no other of the attributes can be added; dropped, those others;
//   support. The longest parts come first, and then those with the most objects. There is no row if
//   no object has any of the attributes.
MATCH (l:ConceptLattice {name: $name})
UNWIND COLLECT { UNWIND $attributes AS name RETURN DISTINCT name ORDER BY name } AS name
MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
USING INDEX SEEK a:FormalAttribute(latticeKey, name)
WITH DISTINCT name, a
MATCH (a)<-[:HAS]-(o:FormalObject)
WITH o, collect(name) AS kept
WITH kept, count(*) AS support
ORDER BY size(kept) DESC, support DESC, kept
// A part is left out if a longer one contains it. The longer ones have been seen by then.
WITH reduce(largest = [], part IN collect({kept: kept, support: support}) | CASE
  WHEN size(largest) >= $limit THEN largest
  WHEN any(other IN largest WHERE all(name IN part.kept WHERE name IN other.kept)) THEN largest
  ELSE largest + part
END) AS largest
UNWIND largest AS part
RETURN part.kept AS kept, [name IN $attributes WHERE NOT name IN part.kept] AS dropped,
       part.support AS support
