// Purpose: the attributes and objects whose names contain a text, in upper or lower case.
// Parameters: name; text; limit, or null for all.
// Result: kind, 'attribute' or 'object'; name; crosses, in its column or row. Equal names come
//   first, then those that start with the text; among each, attributes first, by name.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (n:FormalAttribute {latticeKey: l.key}) WHERE n.name IS NOT NULL
  RETURN n, 'attribute' AS kind, n.name AS name
  UNION ALL
  MATCH (n:FormalObject {latticeKey: l.key}) WHERE n.name IS NOT NULL
  RETURN n, 'object' AS kind, n.name AS name
}
WITH n, kind, name, toLower(name) AS folded, toLower($text) AS text
WHERE folded CONTAINS text
WITH n, kind, name ORDER BY folded <> text, NOT folded STARTS WITH text, kind, name
LIMIT coalesce($limit, 2000000000)
RETURN kind, name, coalesce(n.support, COUNT { (n)-[:HAS]->(:FormalAttribute) }) AS crosses
