"""AddIntent builds a lattice. Start with `build.py`, and read docs/addintent.md beside it."""
