"""A Neo4j database as a collection of named lattices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from fcagraph.api.context import Context, ReadOptions, is_frame
from fcagraph.api.lattice import BaseLattice
from fcagraph.api.stored import StoredLattice
from fcagraph.context.settings import Settings
from fcagraph.core.consent import Attachments, Consent, Guard
from fcagraph.core.limits import check_count
from fcagraph.core.names import check_names, one_name
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.results import Results
from fcagraph.errors import InputError
from fcagraph.formats.dataset import Dataset
from fcagraph.formats.provenance import Provenance
from fcagraph.lattice.concepts import Info
from fcagraph.store import catalog
from fcagraph.store.address import find_address
from fcagraph.store.connection import Connection
from fcagraph.store.dropping import drop
from fcagraph.store.handle import Handle

if TYPE_CHECKING:
    from fcagraph.api.batch import Batch
    from fcagraph.formats.source import Readable
    from fcagraph.store.loading import Loader


class LoadOptions(TypedDict, total=False):
    """The keywords of `Store.load`, which describes them."""

    min_support: int | str | None
    max_concepts: int | None
    order: Iterable[str] | None
    reading: ReadOptions | None
    replace: bool
    fresh: bool
    allow: Guard | Iterable[Guard]
    yes: bool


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
    return Store(Connection(find_address(uri, auth, database, env_file, progress)), progress)


class Store:
    """Lattices by name. `connect` opens a store. Close it, or use it in a `with` block."""

    def __init__(self, connection: Connection, progress: Progress = silent) -> None:
        self._connection, self._progress = connection, progress
        # All handles on a lattice share its open batches, so `store[name]` joins one too.
        self._batches: defaultdict[str, dict[int, Batch]] = defaultdict(dict)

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
        header = catalog.find(self._connection, one_name("lattice", name))
        return self._lattice(Handle(self._connection, header.name, self._progress))

    def __contains__(self, name: str) -> bool:
        return catalog.spelt(self._connection, name)[1]

    def __iter__(self) -> Iterator[str]:
        """The names of the lattices."""
        return (str(info.name) for info in self.list())

    def __repr__(self) -> str:
        return f"<Store: {self.place}>"

    def list(self) -> Results[Info]:
        """Each lattice's revision and counts, in the order of their names."""
        return Results(catalog.list_lattices(self._connection), Info)

    def load(
        self,
        name: str,
        source: "Context | BaseLattice | Readable | Dataset",
        *,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
        order: Iterable[str] | None = None,
        reading: ReadOptions | None = None,
        replace: bool = False,
        fresh: bool = False,
        allow: Guard | Iterable[Guard] = (),
        yes: bool = False,
    ) -> StoredLattice:
        """Build the lattice of a context or a file, and store it, all or nothing.

        Parameters
        ----------
        source
            A context, a file or another lattice. A lattice or a JSON backup brings its own
            threshold and order, and under a new name a backup brings its history too.
        min_support, max_concepts, order
            As for `Lattice.build`.
        reading
            For a file, the options of `Context.read`.
        replace
            Go ahead if the name is in use. The history stays, and only what differs is written.
            If the new data fits the stored reading, that stays too, and so do the settings.
        fresh
            Keep no setting of the lattice that is replaced.
        allow, yes
            Lift these guards, or all of them.
        """
        options = {key: it for key, it in locals().items() if key in LoadOptions.__annotations__}
        loader = self._loader(name, source, False, **options)
        loader.load()
        return self._lattice(loader.handle)

    def preview(
        self,
        name: str,
        source: "Context | BaseLattice | Readable | Dataset",
        **options: Unpack[LoadOptions],
    ) -> Info:
        """The size that `load` would give. It writes nothing, and logs what a replace would do."""
        return self._loader(name, source, True, **options).load()

    def attachments(self, name: str) -> Attachments:
        """The labels, properties and relationships of the users' own that `drop` would delete."""
        return catalog.count_attachments(self._connection, self[name].name)

    def attached(self, name: str) -> int:
        """How many of the users' own relationships `drop` would delete."""
        return self.attachments(name).relationships

    def drop(self, name: str, yes: bool = False, allow: Guard | Iterable[Guard] = ()) -> Info:
        """Delete a lattice and its history. It needs consent if users have attached anything."""
        return drop(self._connection, name, Consent.of(yes=yes, allow=allow), self._progress)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        lattice: str | None = None,
        limit: int | None = None,
        raw: bool = False,
    ) -> Results[dict[str, Any]]:
        """Run a query of your own. `lattice` binds that lattice's `$name` and `$key`.

        Nodes, relationships and paths come as plain values, or with `raw` as the driver's objects.

        It runs in read mode, which stops it from changing the graph, and nothing more. LOAD CSV
        can still call any address, and the query can read all that your account can.
        """
        from fcagraph.store.user_queries import read_rows

        check_count("limit", limit)
        values = dict(parameters or {})
        if lattice is not None:
            header = catalog.find(self._connection, lattice)
            values |= {"name": header.name, "key": header.key}
        return Results(read_rows(self._connection, query, values, limit, raw))

    def read_context(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        link: bool = False,
        name_by: str | Iterable[str] | Mapping[str, str] = (),
        like: Mapping[str, Any] | None = None,
        **options: Unpack[ReadOptions],
    ) -> Context:
        """A context from your own graph. Its lattice keeps the query, for `sync` to run again.

        Two columns are an object and an attribute. More are a table, which takes the options of
        `Context.read`.

        Parameters
        ----------
        link
            Once the context is stored, tie each object and attribute to its node by `STANDS_FOR`.
        name_by
            The property that names the nodes, or one for each column. By default it is `name`, or
            `id`, or the only one that tells them apart.
        like
            A lattice's `reading`. Its scales and naming are kept where they fit.
        """
        from fcagraph.store.query_source import new_source, read_dataset

        source = new_source(query, parameters, name_by, link)
        dataset = read_dataset(self._connection, source, Provenance.from_json(like or {}), options)
        dataset.tell()
        return Context._of(dataset)

    def _lattice(self, handle: Handle) -> StoredLattice:
        return StoredLattice(handle, self._batches[handle.name])

    def _loader(
        self,
        name: str,
        source: "Context | BaseLattice | Readable | Dataset",
        dry_run: bool,
        min_support: int | str | None = None,
        max_concepts: int | None = None,
        order: Iterable[str] | None = None,
        reading: ReadOptions | None = None,
        replace: bool = False,
        fresh: bool = False,
        allow: Guard | Iterable[Guard] = (),
        yes: bool = False,
    ) -> "Loader":
        from fcagraph.edits.replace import LoadRequest
        from fcagraph.store.loading import Loader

        name = catalog.spelt(self._connection, one_name("lattice", name))[0]
        check_names("lattice", [name])
        settings = Settings(min_support, max_concepts, order)
        request = LoadRequest(_loadable(source), reading or {}, settings, replace, fresh)
        handle = Handle(self._connection, name, self._progress)
        return Loader(handle, request, Consent.of(dry_run, yes, allow))


def _loadable(source: "Context | BaseLattice | Readable | Dataset") -> "Dataset | Readable":
    if isinstance(source, BaseLattice):
        now = source._now()
        it = now.definition
        return Dataset(it.context, it.provenance, it.settings, kept=now._saved_items())
    if isinstance(source, Context):
        return source._table_only
    if is_frame(source) or isinstance(source, Mapping):
        raise InputError("Make a Context first, with Context.from_frame(frame) or Context(rows).")
    return source
