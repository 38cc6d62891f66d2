"""Questions that move through a lattice. Memory and the store each provide a view for them."""
