"""One stored lattice, by its name: reads of its latest revision, and the context last seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from fcagraph.core.reporting import Progress
from fcagraph.edits.history import Head, Revision
from fcagraph.formats.provenance import Provenance
from fcagraph.queries.view import View
from fcagraph.store import library
from fcagraph.store.connection import Connection, Result, Runner
from fcagraph.store.cypher_view import CypherView
from fcagraph.store.header import Header, read_header
from fcagraph.store.snapshots import Snapshot, Work, read_head, read_provenance, read_revision


@dataclass
class Handle:
    connection: Connection
    name: str
    progress: Progress
    known: Snapshot | None = None  # the last revision whose context was read or written
    has_swept: bool = False  # whether an edit has cleared away what failed loads left behind

    def read(self, work: Work[Result]) -> Result:
        return read_revision(self.connection, self.name, work)

    def header(self) -> Header:
        return self.read(lambda _, header: header)

    def snapshot(self, read: Work[Head] = read_head) -> Snapshot:
        """The latest revision with its context, which `read` fetches unless it is known."""
        known = self.known
        if known is None or known.header != self.connection.read(
            lambda runner: read_header(runner, self.name)
        ):
            known = self.known = self.read(lambda it, header: Snapshot(header, read(it, header)))
        return known

    def provenance(self) -> Provenance:
        return self.read(lambda runner, _: read_provenance(runner))

    def ask(self, question: Callable[[View], Result]) -> Result:
        return self.read(lambda it, header: question(CypherView(self.connection, it, header)))

    def log(self, limit: int | None) -> list[Revision]:
        def read(runner: Runner, header: Header) -> list[Revision]:
            first = 1 if limit is None else max(1, header.info.revision - int(limit) + 1)
            return [
                Revision(number, datetime.fromtimestamp(milliseconds / 1000, UTC), summary)
                for number, milliseconds, summary in runner.run("store/log", first=first)
            ]

        return self.read(read)

    def query(self, name: str, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
        query = library.query(name)
        return self.read(
            lambda runner, header: runner.rows(
                query.path, **query.values({**_own(query, header), **parameters})
            )
        )

    def query_text(self, name: str, parameters: Mapping[str, Any]) -> str:
        query = library.query(name)
        return query.script({**_own(query, self.header()), **parameters})


def _own(query: library.Query, header: Header) -> dict[str, Any]:
    """The parameters by which a query names its lattice."""
    own = {"name": header.info.name, "key": header.key}
    return {name: value for name, value in own.items() if name in query.parameters}
