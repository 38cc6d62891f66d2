"""Repeat the tests that use Neo4j on its newer release, and over neo4j:// routing.

    python scripts/test_servers.py                   # both, on every test that needs a server
    python scripts/test_servers.py --only routing tests/test_store.py

Each run has a new managed server in a temporary folder. Other arguments go to pytest.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from fcagraph.server import Server
from fcagraph.server.settings import DEFAULT_VERSION

HERE = Path(__file__).resolve()
RUNS = {"newer": ("2026.08.1", "bolt"), "routing": (DEFAULT_VERSION, "neo4j")}


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """As a plugin, this file keeps the tests that use the server or are given a stored case."""
    items[:] = [it for it in items if "endpoint" in it.fixturenames or "stored" in it.name]


def run(version: str, scheme: str, arguments: list[str]) -> int:
    print(f"Neo4j {version} over {scheme}://", flush=True)
    os.environ["FCAGRAPH_NEO4J_VERSION"] = version
    with tempfile.TemporaryDirectory() as home:
        server = Server(Path(home), heap="1g", page_cache="256m")
        try:
            endpoint = server.start()
            settings = {
                "FCAGRAPH_TEST_URI": endpoint.uri.replace("bolt", scheme, 1),
                "FCAGRAPH_TEST_USERNAME": endpoint.username,
                "FCAGRAPH_TEST_PASSWORD": endpoint.password,
            }
            options = ["-o", f"pythonpath=tests {HERE.parent.name}", "-p", HERE.stem]
            command = [sys.executable, "-m", "pytest", *options, *arguments]
            return subprocess.run(
                command, cwd=HERE.parents[1], env=os.environ | settings
            ).returncode
        finally:
            server.stop()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--only", choices=RUNS)
    chosen, arguments = parser.parse_known_args()
    codes = [run(*RUNS[name], arguments) for name in ([chosen.only] if chosen.only else RUNS)]
    sys.exit(any(codes))


if __name__ == "__main__":
    main()
