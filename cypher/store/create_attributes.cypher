// Purpose: create attributes.
// Parameters: key, position (of the first); names, supports, ranks and hashes, as parallel lists.
// Result: nodes, the new nodes' numbers.
UNWIND range(0, size($names) - 1) AS i
CREATE (a:FormalAttribute {
  latticeKey: $key, name: $names[i], position: $position + i,
  support: $supports[i], rank: $ranks[i], hash: $hashes[i]
})
RETURN collect(id(a)) AS nodes
