// Purpose: find a revision by its number, which no other revision of its history has.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_revision_number IF NOT EXISTS
FOR (r:LatticeRevision) REQUIRE (r.historyKey, r.number) IS UNIQUE
