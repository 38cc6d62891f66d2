"""Get an edit committed: in one transaction, or by a reload, and again if another writer won."""

from collections.abc import Callable
from typing import NamedTuple

from fcagraph.construction import construct
from fcagraph.edits.change import Change
from fcagraph.edits.history import Entry, Plan
from fcagraph.edits.propose import Proposal, propose
from fcagraph.reporting import Progress, log
from fcagraph.store import leases
from fcagraph.store.commit import ChangeWriter
from fcagraph.store.connection import TIMEOUT_SECONDS, Connection, OutOfHeapError, Runner
from fcagraph.store.header import Header, has_landed, lock_header, settled, write_revision
from fcagraph.store.publish import new_key, publish, staged
from fcagraph.store.reading import State, bound, history_of, read_head
from fcagraph.store.writes import count_writes
from fcagraph.table import whole_table

# An edit of fewer writes than this is always tried as one transaction, and one of more never is.
_SMALL, _HUGE = 50_000, 3_000_000
_WRITES_PER_SECOND = 2000  # slow enough for any server that is still working


class Editor(NamedTuple):
    connection: Connection
    name: str
    current: Callable[[], State]
    progress: Progress

    def commit(self, plan: Plan, dry_run: bool, yes: bool) -> tuple[Change, State]:
        """The change, and the state afterwards."""
        one_transaction = True
        while True:
            state = self.current()
            proposal = propose(state.head, self._history(state.header), plan)
            if dry_run or not proposal.change:
                return proposal.change, state
            if one_transaction and not self._reload_is_better(state, proposal):
                try:
                    outcome = self._in_one_transaction(state, proposal, plan, yes)
                except OutOfHeapError:
                    one_transaction, outcome = False, None
            else:
                outcome = self._by_reload(state, proposal, yes)
            if outcome:
                return outcome

    def _history(self, header: Header) -> Callable[[int, int], list[Entry]]:
        read = self.connection.read
        return lambda *span: read(lambda runner: history_of(bound(runner, header))(*span))

    def _reload_is_better(self, state: State, proposal: Proposal) -> bool:
        """A reload writes all of the new graph and sweeps all of the old, but in batches."""
        infos = state.header.info, proposal.head.info(None)
        reload = sum(2 * info.concepts + info.links + info.incidences for info in infos)
        writes = count_writes(proposal)
        # A reload would cut what users attached to the nodes that stay.
        return writes > min(max(reload // 2, _SMALL), _HUGE) and not self._attached(state.header)

    def _attached(self, header: Header) -> int:
        return self.connection.read(lambda runner: leases.count_attached(bound(runner, header)))

    def _in_one_transaction(
        self, state: State, proposal: Proposal, plan: Plan, yes: bool
    ) -> tuple[Change, State] | None:
        operation, written = new_key(), None

        def write(runner: Runner) -> Header | None:
            nonlocal state, proposal, written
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
            ChangeWriter(runner, header, proposal).write(yes)
            difference = proposal.entry.difference
            added = max(len(difference.added_objects), len(difference.added_attributes))
            keys = header.key, header.history_key
            written = Header.of(self.name, proposal.head, *keys, header.next_position + added)
            reading = difference.new_settings.get("reading")
            write_revision(runner, written, proposal.entry, operation, reading)
            return written

        timeout = TIMEOUT_SECONDS + count_writes(proposal) / _WRITES_PER_SECOND
        header = settled(self.connection, self.name, write, timeout)
        return (proposal.applied, State(header, proposal.head)) if header else None

    def _by_reload(
        self, state: State, proposal: Proposal, yes: bool
    ) -> tuple[Change, State] | None:
        head, action = proposal.head, "This edit is too large for one transaction, and a reload"
        if not yes:
            leases.refuse_if_attached(self._attached(state.header), action)
        log.info("This edit changes so much that the lattice is stored anew.")
        table = whole_table(head.blueprint, construct(head.blueprint, progress=self.progress))
        with staged(self.connection, table, self.progress) as key:
            if not yes:
                leases.refuse_if_attached(self._attached(state.header), action)
            header = publish(
                self.connection, self.name, key, state.header, head, proposal.entry, self.progress
            )
        return (proposal.applied, State(header, head)) if header else None
