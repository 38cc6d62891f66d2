"""A lattice in Neo4j."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from fcagraph.analysis.view import View
from fcagraph.base import BaseLattice
from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent, Guard
from fcagraph.context import Context
from fcagraph.edits.editable import Names
from fcagraph.edits.history import Plan
from fcagraph.errors import ConfirmationError, UnknownNameError
from fcagraph.formats.stored import accepted_query
from fcagraph.names import name_list
from fcagraph.records import Explanation, Info, Revision
from fcagraph.reporting import Progress
from fcagraph.store import library
from fcagraph.store.connection import Connection, OutOfHeapError, Result, Runner
from fcagraph.store.coupling import read_couplings, read_explanation
from fcagraph.store.header import Header, read_header
from fcagraph.store.leases import sweep_expired
from fcagraph.store.reading import (
    State,
    Work,
    query_context,
    read_head,
    read_reading,
    read_revision,
)
from fcagraph.store.view import StoredView, TooLongError
from fcagraph.store.walk import read_ranks, start_walk
from fcagraph.tree import Walk, strongest_first

if TYPE_CHECKING:
    from fcagraph.edits.change import Change
    from fcagraph.store.verify import Verification
    from fcagraph.table import Table


class Identity(NamedTuple):
    """One revision of one lattice. A name that is dropped and used again gets a new history."""

    history: str
    revision: int


class StoredLattice(BaseLattice):
    """A handle on a name in a `Store`. Every call works on the latest revision.

    It keeps the context once an edit has needed it, and catches up with other writers by reading
    only their differences. It never holds the lattice.
    """

    def __init__(
        self, connection: Connection, name: str, progress: Progress, state: State | None = None
    ) -> None:
        self.name = name
        self._connection, self._progress, self._state = connection, progress, state
        self._swept = False

    def info(self) -> Info:
        return self._read(lambda runner, header: header.info)

    @property
    def identity(self) -> Identity:
        """What to key a cache by. It changes with every write, and never comes back."""
        return self._read(lambda _, header: Identity(header.history_key, header.info.revision))

    @property
    def blueprint(self) -> Blueprint:
        return self._current().head.blueprint

    @property
    def reading(self) -> Mapping[str, Any]:
        return self._read(lambda runner, header: read_reading(runner))

    def table(self) -> "Table":
        """Built from the stored context, which is many times quicker than reading it back."""
        from fcagraph.construction import construct
        from fcagraph.table import whole_table

        blueprint = self.blueprint
        return whole_table(blueprint, construct(blueprint, progress=self._progress))

    def log(self, limit: int | None = None) -> list[Revision]:
        def read(runner: Runner, header: Header) -> list[Revision]:
            first = 1 if limit is None else header.info.revision - limit + 1
            return [
                Revision(number, datetime.fromtimestamp(milliseconds / 1000, UTC), summary)
                for number, milliseconds, summary in runner.run("store/log", first=first)
            ]

        return self._read(read)

    def verify(
        self, repair: bool = False, yes: bool = False, allow: Guard | Iterable[Guard] = ()
    ) -> "Verification":
        """Check the stored graph against the committed context. The result is true if they agree.

        With `repair`, a graph that differs is rebuilt, as a new revision. That needs
        `allow="damage"` if the context was changed and the history cannot restore it.
        """
        from fcagraph.store.verify import verify

        consent = Consent.of(yes=yes, allow=allow)
        return verify(self._connection, self.name, self._progress, repair, consent)

    def query(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a query of the library on one revision. `library.queries()` lists them."""
        chosen = library.query(query)
        return self._read(
            lambda runner, header: runner.rows(
                chosen.path, **chosen.values(_own(chosen, header) | parameters)
            )
        )

    def query_text(self, query: str, /, **parameters: Any) -> str:
        """A query of the library, or one such as `"tree/children"`, after its `:param` lines."""
        chosen = library.query(query)
        return self._read(lambda _, header: chosen.script(_own(chosen, header) | parameters))

    def __repr__(self) -> str:
        return f"<StoredLattice {self.name!r} in {self._connection.place}>"

    def _read(self, work: Work[Result]) -> Result:
        return read_revision(self._connection, self.name, work)

    def _ask(self, question: Callable[[View], Result]) -> Result:
        """Cypher answers, unless the answer is long or the server lacks the memory for it."""
        with suppress(TooLongError, OutOfHeapError):
            return self._read(lambda runner, header: question(StoredView(runner, header.info)))

        from fcagraph.analysis.memory import MemoryView

        return question(MemoryView.build(self._current().head, self._progress))

    def _spelt(
        self, work: Callable[[list[str], list[str]], Result], attributes: Names, objects: Names = ()
    ) -> Result:
        # Nearly all names are typed as they are stored, and then the context need not be read.
        names = name_list(attributes), name_list(objects)
        try:
            return work(*names)
        except UnknownNameError:
            if super()._spelt(lambda *spelt: spelt, *names) == names:
                raise
        return super()._spelt(work, *names)

    def _requery(self) -> Context:
        reading = self.reading
        if query := accepted_query(reading):
            return query_context(self._connection, query)
        if query := reading.get("cypher"):
            raise ConfirmationError(
                f"The query of {self.name!r} came from a backup, and has not been run. A query can "
                "send data elsewhere, so read it first. To accept it, give it to sync once:\n"
                f"fcagraph sync {shlex.quote(self.name)} --from-cypher {shlex.quote(query)}"
            )
        return super()._requery()

    def _current(self) -> State:
        state = self._state
        if state is None or state.header != self._connection.read(
            lambda runner: read_header(runner, self.name)
        ):
            self._state = state = self._read(
                lambda runner, header: State(header, read_head(runner, header, self._state))
            )
        return state

    def _commit(self, plan: Plan, consent: Consent) -> "Change":
        from fcagraph.store.editing import Editor

        if not consent.dry_run and not self._swept:
            sweep_expired(self._connection, self._progress)
            self._swept = True
        editor = Editor(self._connection, self.name, self._current, self._progress, consent)
        change, self._state = editor.commit(plan)
        return change

    def _coupling(self, leaf_decay: float, branch_decay: float) -> dict[str, float]:
        def read(runner: Runner, header: Header) -> dict[str, float]:
            sums = read_couplings(self._connection, runner, header, leaf_decay, branch_decay)
            return strongest_first(sums, read_ranks(runner))

        return self._read(read)

    def _explain(
        self, attribute: str, decays: tuple[float, float], limit: int | None
    ) -> Explanation:
        return self._read(lambda runner, _: read_explanation(runner, attribute, decays, limit))

    def _walk(self, root: str | None, work: Callable[[Walk], Result]) -> Result:
        return self._read(lambda runner, _: work(start_walk(runner, root)))


def _own(query: library.Query, header: Header) -> dict[str, Any]:
    """The parameters by which a query names its lattice."""
    own = {"name": header.info.name, "key": header.key}
    return {name: value for name, value in own.items() if name in query.parameters}
