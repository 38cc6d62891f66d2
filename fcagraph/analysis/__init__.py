"""Analyses that need only a context, and no lattice.

Import each from its own module, since only some of them need Numba.
"""
