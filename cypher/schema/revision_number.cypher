// Purpose: index the revisions by number, and keep the numbers unique within a history.
// Parameters: none.
// Result: none.
CREATE CONSTRAINT fcagraph_revision_number IF NOT EXISTS
FOR (r:LatticeRevision) REQUIRE (r.historyKey, r.number) IS UNIQUE
