// Purpose: index the attributes by name, and keep the names unique within a lattice.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_attribute_name IF NOT EXISTS
FOR (a:FormalAttribute) REQUIRE (a.latticeKey, a.name) IS UNIQUE
