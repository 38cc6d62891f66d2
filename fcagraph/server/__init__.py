"""The managed local Neo4j.

Every command asks for it, so the way to a server that is already up imports nothing slow:
these modules import their heavier libraries inside the functions that need them.
"""

from fcagraph.server.managed import Endpoint, Server, Status

__all__ = ["Endpoint", "Server", "Status"]
