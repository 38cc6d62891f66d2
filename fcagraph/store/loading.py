"""Store a lattice under a name, new or in use."""

from contextlib import suppress
from typing import NamedTuple

from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent
from fcagraph.construction import construct_or_advise
from fcagraph.edits.difference import Difference
from fcagraph.edits.history import FIRST_MARKS, Entry, Head, History, edits_since_source
from fcagraph.edits.replace import replacement
from fcagraph.errors import DamagedError, DuplicateNameError, UnknownNameError
from fcagraph.kernel.diagram import Diagram
from fcagraph.lattice import measure
from fcagraph.records import Info
from fcagraph.reporting import Progress, counted, log
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.editing import Editor
from fcagraph.store.header import Header
from fcagraph.store.leases import sweep_expired
from fcagraph.store.publish import Draft, store_anew
from fcagraph.store.reading import State, read_head, read_revision
from fcagraph.store.recovery import recover
from fcagraph.table import whole_table


def occupant(connection: Connection, name: str, replace: bool) -> State | None:
    """The latest revision of the lattice that has this name, which needs `replace`."""

    def read(runner: Runner, header: Header) -> State:
        if not replace:
            raise DuplicateNameError(
                f"There already is a lattice {name!r} in {connection.place}. "
                "--replace replaces it, sync brings it up to date, and --name picks another name."
            )
        try:
            return State(header, read_head(runner, header))
        except DamagedError:
            return State(header, header.head(recover(runner, header).blueprint), damaged=True)

    try:
        return read_revision(connection, name, read)
    except UnknownNameError:
        return None


class Loader(NamedTuple):
    connection: Connection
    name: str
    blueprint: Blueprint
    consent: Consent
    progress: Progress

    def load(self, replace: bool, old: State | None) -> tuple[Info, State | None]:
        """The new size, and unless it is a dry run the new state. `old` is the last one seen."""
        diagram = construct_or_advise(self.blueprint, self.progress)
        while True:
            # Another writer may take, change or drop the name at any moment.
            with suppress(UnknownNameError):
                state = self._supersede(old, diagram) if old else self._create(diagram)
                if self.consent.dry_run:
                    revision = old.head.revision if old else 0
                    size = measure(self.blueprint, diagram)
                    return Head(self.blueprint, revision, *size, FIRST_MARKS).info(self.name), None
                if state:
                    return state.header.info, state
            old = occupant(self.connection, self.name, replace)

    def _create(self, diagram: Diagram) -> State | None:
        context = self.blueprint.context
        objects, attributes = len(context.objects), len(context.attributes)
        summary = f"load {counted(objects, 'object')} and {counted(attributes, 'attribute')}"
        return self._store(diagram, Entry(summary, Difference(), FIRST_MARKS), None)

    def _supersede(self, old: State, diagram: Diagram) -> State | None:
        """A replace is an edit, so it writes only what differs, and nothing if nothing does."""
        if not old.damaged:
            with suppress(DamagedError):
                return self._edit(old)
        log.warning("The graph of %r was changed outside fcagraph, so all of it goes.", self.name)
        return self._store(diagram, replacement(old.head, self.blueprint), old.header)

    def _edit(self, old: State) -> State:
        discarded = 0

        def current() -> State:
            return read_revision(
                self.connection, self.name, lambda it, now: State(now, read_head(it, now, old))
            )

        def plan(head: Head, history: History) -> Entry:
            nonlocal discarded
            discarded = edits_since_source(head, history)
            return replacement(head, self.blueprint)

        if not self.consent.dry_run:
            sweep_expired(self.connection, self.progress)
        editor = Editor(
            self.connection, self.name, current, self.progress, self.consent, self.blueprint
        )
        change, state = editor.commit(plan)
        if not change:
            log.info("Nothing to change: %r stays at revision %d.", self.name, change.revision)
            return state
        log.info("%s%s; %s.", "" if change.applied else "Dry run: ", change.summary, change)
        if discarded:
            edits = f"{counted(discarded, 'edit')} made since the last load or sync"
            log.warning("This discards %s. An undo takes the replace back.", edits)
        return state

    def _store(self, diagram: Diagram, entry: Entry, old: Header | None) -> State | None:
        revision = old.info.revision + 1 if old else 1
        draft = Draft(self.name, whole_table(self.blueprint, diagram), revision, entry, {})
        return store_anew(self.connection, draft, old, self.consent, self.progress)
