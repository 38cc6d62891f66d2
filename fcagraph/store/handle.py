"""Access to one stored lattice by its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fcagraph.core.reporting import Progress
from fcagraph.edits.history import Head
from fcagraph.formats.provenance import Provenance
from fcagraph.queries.view import View
from fcagraph.store import library
from fcagraph.store.connection import Connection
from fcagraph.store.cypher_view import CypherView
from fcagraph.store.header import Header, read_header
from fcagraph.store.runner import T
from fcagraph.store.snapshots import Snapshot, Work, read_head, read_provenance, read_revision


@dataclass
class Handle:
    """Reads the latest revision of a lattice, and remembers the context that it last saw."""

    connection: Connection
    name: str
    progress: Progress
    known: Snapshot | None = None  # the last revision whose context was read or written
    has_swept: bool = False  # whether an edit has cleared away what failed loads left behind

    def read(self, work: Work[T]) -> T:
        """Run `work` so that all of its queries see the same revision."""
        return read_revision(self.connection, self.name, work)

    def header(self) -> Header:
        return self.read(lambda _, header: header)

    def snapshot(self, read: Work[Head] = read_head) -> Snapshot:
        """Return the latest revision with its context. `read` fetches it unless it is known."""
        known = self.known
        if known is None or known.header != self.connection.read(
            lambda runner: read_header(runner, self.name)
        ):
            known = self.known = self.read(lambda it, header: Snapshot(header, read(it, header)))
        return known

    def provenance(self) -> Provenance:
        return self.read(read_provenance)

    def ask(self, question: Callable[[View], T]) -> T:
        """Answer a question with Cypher, from one revision."""
        return self.read(lambda it, header: question(CypherView(self.connection, it, header)))

    def query(self, name: str, parameters: Mapping[str, Any]) -> list[dict[str, Any]]:
        query = library.query(name)
        return self.read(lambda runner, header: query.run(runner, header, parameters))

    def query_text(self, name: str, parameters: Mapping[str, Any]) -> str:
        query = library.query(name)
        return query.script(self.read(lambda it, header: query.values_for(it, header, parameters)))
