"""A Neo4j database as a collection of named lattices."""

import builtins
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self

from fcagraph.base import BaseLattice
from fcagraph.blueprint import Blueprint
from fcagraph.context import Context
from fcagraph.errors import StoreError
from fcagraph.limits import MAX_CONCEPTS
from fcagraph.names import check_names
from fcagraph.records import Info
from fcagraph.reporting import Progress, log, silent
from fcagraph.store import leases
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header, lock_header, read_header
from fcagraph.store.lattice import StoredLattice
from fcagraph.store.reading import query_context, read_revision, unknown_lattice
from fcagraph.store.target import find_target


def connect(
    uri: str | None = None,
    auth: Any = None,
    database: str | None = None,
    env_file: str | Path | None = None,
    progress: Progress = silent,
) -> "Store":
    """Open a store.

    What is not given comes from `NEO4J_URI`, `NEO4J_USERNAME`, `NEO4J_PASSWORD` and
    `NEO4J_DATABASE`, in `env_file` or the environment. With no address at all, the managed local
    Neo4j is used, and started if need be. `progress` hears of all long work through this store.
    """
    return Store(Connection(find_target(uri, auth, database, env_file, progress)), progress)


class Store:
    """Lattices by name. `connect` opens one; close it, or use it in a `with` block."""

    def __init__(self, connection: Connection, progress: Progress = silent) -> None:
        self._connection, self._progress = connection, progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def place(self) -> str:
        """The database and the server, in words."""
        return self._connection.place

    def __getitem__(self, name: str) -> StoredLattice:
        self._header(name)
        return StoredLattice(self._connection, name, self._progress)

    def __contains__(self, name: str) -> bool:
        return self._connection.read(lambda it: it.value("store/header", name=name)) is not None

    def __iter__(self) -> Iterator[str]:
        """The lattices' names."""
        return (str(info.name) for info in self.list())

    def __repr__(self) -> str:
        return f"<Store: {self.place}>"

    def list(self) -> list[Info]:
        """Each lattice's revision and counts, by name. One of a newer format is only reported."""

        def read(runner: Runner) -> builtins.list[dict[str, Any]]:
            earlier, rows = None, runner.rows("store/headers")
            # Two equal readings in a row hold no half of a commit.
            while rows != earlier:
                earlier, rows = rows, runner.rows("store/headers")
            return rows

        infos = []
        for row in self._connection.read(read):
            try:
                infos.append(Header.parse(row["header"]).info)
            except StoreError as error:
                log.warning("%s", error)
        return infos

    def load(
        self,
        name: str,
        source: Context | BaseLattice,
        *,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
        order: Iterable[str] | None = None,
        replace: bool = False,
        yes: bool = False,
    ) -> StoredLattice:
        """Build a context's lattice and store it, all or nothing.

        The settings are those of `Lattice.build`. A lattice as `source` brings its own as the
        defaults. A name in use needs `replace`, and also `yes` if users have attached
        relationships to the old lattice's nodes.
        """
        from fcagraph.store.loading import load

        check_names("lattice", [name])
        if isinstance(source, BaseLattice):
            given = source.blueprint
            source, order = given.context, given.pinned if order is None else order
            min_support = given.min_support if min_support is None else min_support
            max_concepts = given.max_concepts if max_concepts is None else max_concepts
        max_concepts = MAX_CONCEPTS if max_concepts is None else max_concepts
        blueprint = Blueprint.of(source, min_support, max_concepts, order)
        state = load(self._connection, name, blueprint, replace, yes, self._progress)
        return StoredLattice(self._connection, name, self._progress, state)

    def attached(self, name: str) -> int:
        """How many of the users' own relationships `drop` would delete."""
        return read_revision(
            self._connection, name, lambda runner, _: leases.count_attached(runner, history=True)
        )

    def drop(self, name: str, yes: bool = False) -> Info:
        """Delete a lattice and its history. Needs `yes` if users have attached relationships."""
        from fcagraph.store.publish import sweep_after

        dropped = self._header(name)
        if not yes:
            leases.refuse_if_attached(self.attached(name), f"Dropping {name!r} from {self.place}")

        def switch(runner: Runner) -> None:
            nonlocal dropped
            header = lock_header(runner, name)
            if header and header.history_key == dropped.history_key:
                dropped = header
                for key in (header.key, header.history_key):
                    leases.take(runner, key, abandoned=True)
                runner.counters("store/delete_lattice", name=name)

        self._connection.write(switch)
        sweep_after(f"{name!r} was dropped", self._connection, self._progress)
        return dropped.info

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        lattice: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[dict[str, Any]]:
        """Run a query of your own, read-only. `lattice` binds that lattice's `$name` and `$key`."""
        values = dict(parameters or {})
        if lattice is not None:
            values |= {"name": lattice, "key": self._header(lattice).key}
        return self._connection.ask(
            query, values, lambda result: [record.data() for record in islice(result, limit)]
        )

    def read_context(self, query: str) -> Context:
        """A context from your own graph. The query returns an object and an attribute a row."""
        return query_context(self._connection, query)

    def _header(self, name: str) -> Header:
        def read(runner: Runner) -> Header:
            if header := read_header(runner, name):
                return header
            raise unknown_lattice(self._connection, runner, name)

        return self._connection.read(read)
