"""Edits. A request becomes a difference to the context, and that a change of the lattice."""
