// Purpose: create concepts.
// Parameters: key; ids, intents, supports and labels, as parallel lists.
// Result: nodes, the new nodes' numbers.
UNWIND range(0, size($ids) - 1) AS i
CREATE (c:FormalConcept {
  latticeKey: $key, id: $ids[i], support: $supports[i], intent: $intents[i], treeLabel: $labels[i]
})
RETURN collect(id(c)) AS nodes
