"""The managed local Neo4j, which fcagraph downloads and starts if no other server is named.

Every command asks for this server, and it is usually running already. So the few slow imports that
only a download or a launch needs are made inside functions, each with a comment.
"""

from fcagraph.server.managed import Endpoint, Server, Status

__all__ = ["Endpoint", "Server", "Status"]
