"""Many edits that become one revision."""

from collections.abc import Callable
from dataclasses import replace

from fcagraph.context.difference import Difference
from fcagraph.edits import plans
from fcagraph.edits.change import Change
from fcagraph.edits.delta import Delta
from fcagraph.edits.draft import Draft
from fcagraph.edits.history import Entry, Head, History, Marks, Plan
from fcagraph.edits.propose import work_out
from fcagraph.edits.requests import Request
from fcagraph.edits.transition import replay, settle

_Step = Callable[[], Entry]


class PendingEdits:
    """Each edit is checked at once, against the edits before it, and none touches the lattice.

    To a later edit, each earlier one looks like a revision that follows the head.
    """

    def __init__(self, head: Head, history: History) -> None:
        self._history = history
        self._steps: list[_Step] = []
        self._start(head)

    def __len__(self) -> int:
        return len(self._steps)

    def request(self, request: Request, dry_run: bool) -> Change:
        """Add an edit by hand, and return the change that it makes by itself."""
        return self._add(
            lambda: Entry("", plans.answer(request, self._draft), self._marks), dry_run
        )

    def follow(self, plan: Plan, dry_run: bool) -> Change:
        """Add an edit that needs the whole context as the batch has left it, such as a sync."""

        def step() -> Entry:
            revision, definition = self._head.revision + len(self._taken), settle(self._draft)
            head = replace(self._head, definition=definition, revision=revision, marks=self._marks)
            return plan(head, self._history_so_far)

        return self._add(step, dry_run)

    def since(self, count: int) -> Change:
        """What all the edits but the first `count` do together."""
        steps = [entry.difference for entry in self._taken]
        before = replay(self._head.definition, steps[:count])
        return self._change(count, Draft(before).apply_all(steps[count:]).difference())

    def roll_back(self, count: int) -> None:
        """Forget all edits but the first `count`."""
        del self._steps[count:]
        self._start(self._head)

    def plan(self, head: Head, history: History) -> Entry:
        """The batch as one revision. If another writer came first, each edit is asked again."""
        if head.definition is not self._head.definition:
            self._history = history
            self._start(head)
        entry = plans.by_hand(head, self._draft.difference())
        if (synced := self._marks.baseline - head.revision) <= 0:
            return entry
        marks = Marks(undoable=head.revision + 1, baseline=head.revision + 1)
        return entry._replace(marks=marks, after_sync=self.since(synced).difference)

    @property
    def _marks(self) -> Marks:
        return (self._taken[-1] if self._taken else self._head).marks

    def _history_so_far(self, first: int, last: int) -> list[Entry]:
        stored = self._head.revision
        pending = self._taken[max(first - stored - 1, 0) : max(last - stored, 0)]
        return (self._history(first, min(last, stored)) if first <= stored else []) + pending

    def _start(self, head: Head) -> None:
        self._head, self._draft, self._taken = head, Draft(head.definition), list[Entry]()
        for step in self._steps:
            self._take(step())

    def _add(self, step: _Step, dry_run: bool) -> Change:
        entry = step()
        change = self._change(len(self._steps), entry.difference)
        if not dry_run:
            self._steps.append(step)
            self._take(entry)
        return change

    def _change(self, count: int, difference: Difference) -> Change:
        """A change that follows the first `count` edits. Its concepts are found only if read."""
        base, taken = self._head.definition, self._taken

        def delta() -> Delta:
            return work_out(base, [entry.difference for entry in taken[:count]], difference)

        return Change(self._head.revision, False, str(difference), difference, delta)

    def _take(self, entry: Entry) -> None:
        self._draft.apply(entry.difference)
        self._taken.append(entry)
