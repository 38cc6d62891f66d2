// Purpose: index the objects by name, and keep the names unique within a lattice.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_object_name IF NOT EXISTS
FOR (o:FormalObject) REQUIRE (o.latticeKey, o.name) IS UNIQUE
