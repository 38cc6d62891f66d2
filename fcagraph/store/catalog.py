"""A Neo4j database as a collection of named lattices."""

import builtins
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from fcagraph.base import BaseLattice
from fcagraph.consent import Consent, Guard
from fcagraph.context import Context, Loaded
from fcagraph.errors import StoreError
from fcagraph.formats.overwrite import note_source
from fcagraph.formats.source import Readable
from fcagraph.names import Spelling, check_names
from fcagraph.records import Attachments, Info
from fcagraph.reporting import Progress, log, silent
from fcagraph.store import attachments, leases
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header, lock_header, read_header
from fcagraph.store.lattice import StoredLattice
from fcagraph.store.reading import State, query_context, read_revision, unknown_lattice
from fcagraph.store.target import find_target

Source = Context | BaseLattice | Readable | Loaded


class LoadOptions(TypedDict, total=False):
    """What `load` accepts. The first three are as for `Lattice.build`."""

    min_support: int | str | None
    max_concepts: int | None
    order: Iterable[str] | None
    reading: Mapping[str, Any]  # for a file, the options of `Context.read`
    replace: bool  # go ahead if the name is in use
    fresh: bool  # keep no setting of the lattice that is replaced
    allow: Guard | Iterable[Guard]  # lift these guards
    yes: bool  # lift all guards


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
        return StoredLattice(self._connection, str(self._header(name).info.name), self._progress)

    def __contains__(self, name: str) -> bool:
        name = self._spelt(name)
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

    def load(self, name: str, source: Source, **options: Unpack[LoadOptions]) -> StoredLattice:
        """Build the lattice of a context or a file, and store it, all or nothing.

        A lattice or a JSON backup as `source` brings its own threshold and order. A replace keeps
        the history, and changes only what differs. If the new data fits the stored reading, it
        keeps that too, with the threshold, the order and the size limit.
        """
        info, state = self._load(name, source, False, **options)
        return StoredLattice(self._connection, str(info.name), self._progress, state)

    def preview(self, name: str, source: Source, **options: Unpack[LoadOptions]) -> Info:
        """The size that `load` would give. It writes nothing, and logs what a replace would do."""
        return self._load(name, source, True, **options)[0]

    def _load(
        self, name: str, source: Source, dry_run: bool, **options: Unpack[LoadOptions]
    ) -> tuple[Info, State | None]:
        from fcagraph.edits.replace import Overrides, plan_load
        from fcagraph.store.loading import Loader, occupant

        if unknown := options.keys() - LoadOptions.__annotations__:
            raise TypeError(f"load() got an unexpected keyword argument {min(unknown)!r}")
        check_names("lattice", [name := self._spelt(name)])
        consent = Consent.of(dry_run, options.get("yes", False), options.get("allow", ()))
        replace = options.get("replace", False)
        old = occupant(self._connection, name, replace)
        blueprint = plan_load(
            source.blueprint if isinstance(source, BaseLattice) else source,
            options.get("reading", {}),
            Overrides(
                options.get("min_support"), options.get("max_concepts"), options.get("order")
            ),
            old.head.blueprint if old and not options.get("fresh") else None,
        )
        loader = Loader(self._connection, name, blueprint, consent, self._progress)
        outcome = loader.load(replace, old)
        if not dry_run:
            note_source(blueprint.context.source)
        return outcome

    def attachments(self, name: str) -> Attachments:
        """The labels, properties and relationships of the users' own that `drop` would delete."""
        return read_revision(
            self._connection, self._spelt(name), lambda runner, _: attachments.on_lattice(runner)
        )

    def attached(self, name: str) -> int:
        """How many of the users' own relationships `drop` would delete."""
        return self.attachments(name).relationships

    def drop(self, name: str, yes: bool = False, allow: Guard | Iterable[Guard] = ()) -> Info:
        """Delete a lattice and its history. It needs consent if users have attached anything."""
        from fcagraph.store.publish import sweep_after

        dropped, consent = self._header(name), Consent.of(yes=yes, allow=allow)
        name = str(dropped.info.name)
        if "attachments" not in consent.lifted:
            attachments.guard(
                consent, f"Dropping {name!r} from {self.place}", self.attachments(name)
            )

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
        """Run a query of your own. `lattice` binds that lattice's `$name` and `$key`.

        It runs in read mode, which stops it from changing the graph, and nothing more: LOAD CSV
        can still call any address, and the query can read all that your account can.
        """
        values = dict(parameters or {})
        if lattice is not None:
            header = self._header(lattice)
            values |= {"name": header.info.name, "key": header.key}
        return self._connection.ask(
            query, values, lambda result: [record.data() for record in islice(result, limit)]
        )

    def read_context(self, query: str) -> Context:
        """A context from your own graph. The query returns an object and an attribute a row."""
        return query_context(self._connection, query)

    def _spelt(self, name: str) -> str:
        """The name as it is stored, or as a new lattice would get it."""

        def read(runner: Runner) -> str:
            return Spelling({row["header"].get("name") for row in runner.rows("store/headers")}).of(
                name
            )

        return self._connection.read(read)

    def _header(self, name: str) -> Header:
        def read(runner: Runner) -> Header:
            if header := read_header(runner, name) or read_header(runner, self._spelt(name)):
                return header
            raise unknown_lattice(self._connection, runner, name)

        return self._connection.read(read)
