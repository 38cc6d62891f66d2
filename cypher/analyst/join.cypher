// Purpose: find what some concepts share, which is the lowest concept above them all.
// Parameters: name; ids, a list of at least one concept id.
// Result: id, intent and support. There is no row if an id is unknown.
MATCH (l:ConceptLattice {name: $name})
WITH l, COLLECT {
  UNWIND $ids AS id
  MATCH (c:FormalConcept {latticeKey: l.key, id: id})
  USING INDEX SEEK c:FormalConcept(latticeKey, id)
  RETURN c.intent
} AS intents
WHERE size(intents) = size($ids) > 0
// The attributes that some intents share are an intent too, so their hashes add up to its id.
WITH l, COLLECT {
  UNWIND [name IN intents[0] WHERE all(intent IN intents WHERE name IN intent)] AS name
  MATCH (a:FormalAttribute {latticeKey: l.key, name: name})
  USING INDEX SEEK a:FormalAttribute(latticeKey, name)
  RETURN a.hash
} AS hashes
WITH l, toString(reduce(id = 0, hash IN hashes | (id + hash) % 4611686018427387904)) AS id
MATCH (c:FormalConcept {latticeKey: l.key, id: id})
USING INDEX SEEK c:FormalConcept(latticeKey, id)
RETURN id, c.intent AS intent, c.support AS support
