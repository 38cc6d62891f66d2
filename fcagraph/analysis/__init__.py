"""Questions about a context. Import each from its own module, since only some need Numba."""
