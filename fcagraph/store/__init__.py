"""Keep lattices in Neo4j. docs/graph-model.md describes what is stored.

`connection` talks to the server, and `statements` has a function for each query. `handle` and
`snapshots` read a lattice, `loading` and `publish` store a whole one, and `editing` and `commit`
change one in place.
"""
