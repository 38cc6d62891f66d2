"""A local, read-only web page on a stored lattice."""

from fcagraph.explorer.server import Explorer

__all__ = ["Explorer"]
