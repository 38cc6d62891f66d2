"""Get an edit committed: in one transaction, or by a reload, and again if another writer won."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent
from fcagraph.construction import construct
from fcagraph.edits.change import Change
from fcagraph.edits.history import Entry, Head, Plan
from fcagraph.edits.propose import Proposal, propose
from fcagraph.records import Attachments
from fcagraph.reporting import Progress, log
from fcagraph.store import attachments
from fcagraph.store.commit import ChangeWriter
from fcagraph.store.connection import TIMEOUT_SECONDS, Connection, OutOfHeapError, Runner
from fcagraph.store.header import Header, has_landed, lock_header, settled, write_revision
from fcagraph.store.publish import Draft, new_key, store_anew
from fcagraph.store.reading import State, bound, history_of, read_head, read_revision
from fcagraph.store.writes import count_writes, gone_names, new_names
from fcagraph.table import whole_table

# An edit of fewer writes than this is always tried as one transaction, and one of more never is.
_SMALL, _HUGE = 50_000, 3_000_000
_WRITES_PER_SECOND = 2000  # slow enough for any server that is still working


class Editor(NamedTuple):
    """`result` is given by a replace, whose rows and columns must end up in its source's order."""

    connection: Connection
    name: str
    current: Callable[[], State]
    progress: Progress
    consent: Consent
    result: Blueprint | None = None

    def commit(self, plan: Plan) -> tuple[Change, State]:
        """The change, and the state afterwards."""
        one_transaction = True
        while True:
            state = self.current()
            proposal = propose(state.head, self._history(state.header), plan)
            if not proposal.change:
                return proposal.change, state
            if self.consent.dry_run:
                return replace(proposal.change, attachments=self._look_ahead(proposal)), state
            if one_transaction and not self._reload_is_better(state, proposal):
                try:
                    outcome = self._in_one_transaction(state, proposal, plan)
                except OutOfHeapError:
                    one_transaction, outcome = False, None
            else:
                outcome = self._by_reload(state, proposal)
            if outcome:
                return outcome

    def _history(self, header: Header) -> Callable[[int, int], list[Entry]]:
        read = self.connection.read
        return lambda *span: read(lambda runner: history_of(bound(runner, header))(*span))

    def _guard(self, runner: Runner, proposal: Proposal) -> Attachments:
        """Count what users have put on the nodes that go, and require consent to lose it."""
        lost = attachments.on_nodes(runner, gone_names(proposal))
        attachments.guard(self.consent, f"This change of {self.name!r}", lost)
        return lost

    def _look_ahead(self, proposal: Proposal) -> Attachments:
        return read_revision(self.connection, self.name, lambda it, _: self._guard(it, proposal))

    def _head(self, proposal: Proposal) -> Head:
        return replace(proposal.head, blueprint=self.result or proposal.head.blueprint)

    def _needs_arranging(self, proposal: Proposal) -> bool:
        """Whether the order of rows or columns differs from an edit's, which puts new ones last."""
        wanted, edited = self._head(proposal).blueprint.context, proposal.head.blueprint.context
        return (wanted.objects, wanted.attributes) != (edited.objects, edited.attributes)

    def _writes(self, proposal: Proposal) -> int:
        objects = len(proposal.head.blueprint.context.objects)
        return count_writes(proposal) + objects * self._needs_arranging(proposal)

    def _reload_is_better(self, state: State, proposal: Proposal) -> bool:
        """A reload writes all of the new graph and sweeps all of the old, but in batches."""
        infos = state.header.info, proposal.head.info(None)
        reload = sum(2 * info.concepts + info.links + info.incidences for info in infos)
        return self._writes(proposal) > min(max(reload // 2, _SMALL), _HUGE)

    def _in_one_transaction(
        self, state: State, proposal: Proposal, plan: Plan
    ) -> tuple[Change, State] | None:
        operation, written, lost = new_key(), None, Attachments()

        def write(runner: Runner) -> Header | None:
            nonlocal state, proposal, written, lost
            header = lock_header(runner, self.name)
            if written and has_landed(runner, written, operation):
                return written
            if header is None or header.key != state.header.key:
                return None
            runner = bound(runner, header)
            if header != state.header:
                # Another writer came first. Recomputing under the lock cannot lose again.
                head = read_head(runner, header, state)
                state, proposal = State(header, head), propose(head, history_of(runner), plan)
                if not proposal.change:
                    return None
            lost = self._guard(runner, proposal)
            ChangeWriter(runner, header, proposal).write()
            if self._needs_arranging(proposal):
                context = self._head(proposal).blueprint.context
                names = {"objects": context.objects, "attributes": context.attributes}
                runner.counters("store/arrange", **names)
            difference = proposal.entry.difference
            added = max(len(difference.added_objects), len(difference.added_attributes))
            keys = header.key, header.history_key
            written = Header.of(self.name, proposal.head, *keys, header.next_position + added)
            reading = difference.new_settings.get("reading")
            write_revision(runner, written, proposal.entry, operation, reading)
            return written

        timeout = TIMEOUT_SECONDS + self._writes(proposal) / _WRITES_PER_SECOND
        header = settled(self.connection, self.name, write, timeout)
        return self._outcome(proposal, header, lost)

    def _by_reload(self, state: State, proposal: Proposal) -> tuple[Change, State] | None:
        lost, head = self._look_ahead(proposal), self._head(proposal)
        log.info("So much changes that the lattice is stored anew.")
        table = whole_table(head.blueprint, construct(head.blueprint, progress=self.progress))
        draft = Draft(self.name, table, head.revision, proposal.entry, new_names(proposal))
        stored = store_anew(self.connection, draft, state.header, self.consent, self.progress)
        return self._outcome(proposal, stored and stored.header, lost)

    def _outcome(
        self, proposal: Proposal, header: Header | None, lost: Attachments
    ) -> tuple[Change, State] | None:
        if header is None:
            return None
        return replace(proposal.applied, attachments=lost), State(header, self._head(proposal))
