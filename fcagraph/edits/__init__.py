"""From a request, to the difference that it makes to a context, to the change in its lattice."""
