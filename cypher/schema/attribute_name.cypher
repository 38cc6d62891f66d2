// Purpose: find an attribute by its name, which no other attribute of its lattice has.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_attribute_name IF NOT EXISTS
FOR (a:FormalAttribute) REQUIRE (a.latticeKey, a.name) IS UNIQUE
