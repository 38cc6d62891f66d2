// Purpose: find an object by its name, which no other object of its lattice has.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_object_name IF NOT EXISTS
FOR (o:FormalObject) REQUIRE (o.latticeKey, o.name) IS UNIQUE
