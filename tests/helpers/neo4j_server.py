"""A real Neo4j for the tests. It is never the one in NEO4J_URI, and never the user's own data."""

import os
import secrets
from contextlib import closing, contextmanager

import pytest

from fcagraph.server import Endpoint, Server, process, settings
from fcagraph.server.settings import (
    DEFAULT_VERSION,
    HOST,
    NO_REPORTING,
    RELEASES,
    USERNAME,
    java_flags,
)


@contextmanager
def running_neo4j(tmp_dir):
    """Yield the Endpoint of FCAGRAPH_TEST_URI, else of a container, else of a managed server."""
    if uri := os.environ.get("FCAGRAPH_TEST_URI"):
        username = os.environ.get("FCAGRAPH_TEST_USERNAME", USERNAME)
        yield Endpoint(uri, username, os.environ.get("FCAGRAPH_TEST_PASSWORD", ""))
    elif docker_answers():
        with container() as neo4j:
            yield Endpoint(neo4j.get_connection_url(), USERNAME, neo4j.password)
    else:
        server = Server(tmp_dir, heap="1g", page_cache="256m")
        try:
            with pytest.MonkeyPatch.context() as patch:
                # The counts of a tiny graph keep changing, so Neo4j would keep planning anew.
                patch.setitem(settings._COMMON, "dbms.cypher.min_replan_interval", "1h")
                endpoint = server.start()
            yield endpoint
        finally:
            server.stop()


def launch_cheaply(monkeypatch):
    """Turn Java's optimising compiler off in the servers that this process launches.

    A server that lives for only seconds spends a third of its processor time in that compiler.
    """
    flag = "-XX:TieredStopAtLevel=1"
    monkeypatch.setattr(process, "java_flags", lambda heap: [*java_flags(heap), flag])


def docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


def container():
    from testcontainers.community.neo4j import Neo4jContainer
    from testcontainers.core.config import testcontainers_config

    # The library's clean-up container would publish a port on every interface.
    testcontainers_config.ryuk_disabled = True
    version = os.environ.get("FCAGRAPH_NEO4J_VERSION") or DEFAULT_VERSION
    neo4j = Neo4jContainer(f"neo4j:{version}", username=USERNAME, password=secrets.token_hex(16))
    for name, value in (NO_REPORTING | RELEASES[version].settings).items():
        neo4j.with_env(container_variable(name), value)
    neo4j.ports[str(neo4j.port)] = (HOST, None)  # with_bind_ports() takes no address.
    return neo4j


def container_variable(setting):
    return "NEO4J_" + setting.replace("_", "__").replace(".", "_")
