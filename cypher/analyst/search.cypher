// Purpose: find the attributes and objects whose names contain a text. Case does not matter, nor
//   does it matter whether an accent is stored as a character of its own.
// Parameters: name; text; limit, which is null for all.
// Result: kind, which is 'attribute' or 'object'; name; crosses, the number in its column or row.
//   Names that equal the text come first, and then those that start with it. Within each group,
//   attributes come before objects, and both are in the order of their names.
MATCH (l:ConceptLattice {name: $name})
CALL (l) {
  MATCH (n:FormalAttribute {latticeKey: l.key}) WHERE n.name IS NOT NULL
  RETURN n, 'attribute' AS kind, n.name AS name
  UNION ALL
  MATCH (n:FormalObject {latticeKey: l.key}) WHERE n.name IS NOT NULL
  RETURN n, 'object' AS kind, n.name AS name
}
WITH n, kind, name, toLower(normalize(name)) AS folded, toLower(normalize($text)) AS text
WHERE folded CONTAINS text
WITH n, kind, name ORDER BY folded <> text, NOT folded STARTS WITH text, kind, name
LIMIT coalesce($limit, 2000000000)
RETURN kind, name,
  CASE kind WHEN 'attribute' THEN n.support
            ELSE COUNT { (n)-[:HAS]->(:FormalAttribute) } END AS crosses
