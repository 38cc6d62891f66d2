"""A lattice in memory with its history: where an edit lands when there is no store."""

from datetime import UTC, datetime
from functools import cached_property

from fcagraph.context.difference import Difference
from fcagraph.core.interrupts import holding_interrupts
from fcagraph.edits.change import Change
from fcagraph.edits.history import FIRST_MARKS, Entry, Head, Plan, Revision
from fcagraph.edits.patch import patch
from fcagraph.edits.propose import propose
from fcagraph.kernel import Diagram, Index
from fcagraph.lattice.arrays import index_diagram
from fcagraph.lattice.build import measure
from fcagraph.lattice.definition import Definition


class Workspace:
    def __init__(self, definition: Definition, diagram: Diagram) -> None:
        self.diagram = diagram
        self.head = Head(definition, 1, *measure(definition, diagram), FIRST_MARKS)
        self._entries = [Entry("build", Difference(), FIRST_MARKS)]
        self._times = [datetime.now(UTC)]

    @cached_property
    def index(self) -> Index:
        """The concepts by id. It is made when first needed, since many uses never need it."""
        return index_diagram(self.diagram, self.head.definition.hashes)

    def history(self, first: int, last: int) -> list[Entry]:
        return self._entries[first - 1 : last]

    def log(self, limit: int | None) -> list[Revision]:
        numbers = range(len(self._entries), 0, -1)[:limit]
        return [Revision(n, self._times[n - 1], self._entries[n - 1].summary) for n in numbers]

    def commit(self, plan: Plan, dry_run: bool) -> Change:
        proposal = propose(self.head, self.history, plan)
        if dry_run or not proposal.change:
            return proposal.change
        index = self.index
        with holding_interrupts() as hold:
            self.diagram, self.index = patch(self.diagram, index, proposal)
            self.head = proposal.head
            self._entries.append(proposal.entry)
            self._times.append(datetime.now(UTC))
            hold.landed = f"the edit was made, as revision {proposal.head.revision}"
        return proposal.applied
