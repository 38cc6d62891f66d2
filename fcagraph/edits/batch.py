"""Many edits that become one revision."""

from collections.abc import Callable
from dataclasses import replace

from fcagraph.context.difference import Difference
from fcagraph.edits import plans
from fcagraph.edits.change import Change
from fcagraph.edits.delta import Delta
from fcagraph.edits.draft import Draft
from fcagraph.edits.history import Entry, Head, History, Plan
from fcagraph.edits.propose import work_out
from fcagraph.edits.requests import Request
from fcagraph.edits.transition import replay, settle

_Step = Callable[[Draft, Head, History], Entry]


class PendingEdits:
    """Each edit is checked at once, against the edits before it, and none touches the lattice."""

    def __init__(self, head: Head, history: History) -> None:
        self._history = history
        self._steps: list[_Step] = []
        self._start(head)

    def __len__(self) -> int:
        return len(self._steps)

    def request(self, request: Request, dry_run: bool) -> Change:
        """Add an edit by hand, and return the change that it makes by itself."""

        def step(draft: Draft, head: Head, history: History) -> Entry:
            return Entry("", plans.answer(request, draft), head.marks)

        return self._add(step, dry_run)

    def follow(self, plan: Plan, dry_run: bool) -> Change:
        """Add an edit that needs the whole context as the batch has left it, such as a sync."""

        def step(draft: Draft, head: Head, history: History) -> Entry:
            return plan(replace(head, definition=settle(draft)), history)

        return self._add(step, dry_run)

    def since(self, count: int) -> Change:
        """What all the edits but the first `count` do together."""
        before = replay(self._head.definition, self._taken[:count])
        return self._change(count, Draft(before).apply_all(self._taken[count:]).difference())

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
        return entry._replace(marks=entry.marks._replace(baseline=self._baseline))

    def _start(self, head: Head) -> None:
        self._head, self._draft = head, Draft(head.definition)
        self._baseline, self._taken = head.marks.baseline, list[Difference]()
        for step in self._steps:
            self._take(step(self._draft, head, self._history))

    def _add(self, step: _Step, dry_run: bool) -> Change:
        entry = step(self._draft, self._head, self._history)
        change = self._change(len(self._steps), entry.difference)
        if not dry_run:
            self._steps.append(step)
            self._take(entry)
        return change

    def _change(self, count: int, difference: Difference) -> Change:
        """A change that follows the first `count` edits. Its concepts are found only if read."""
        base, taken = self._head.definition, self._taken

        def delta() -> Delta:
            return work_out(base, taken[:count], difference)

        return Change(self._head.revision, False, str(difference), difference, delta)

    def _take(self, entry: Entry) -> None:
        self._draft.apply(entry.difference)
        self._taken.append(entry.difference)
        # The batch counts as coming from the source only if a sync is its last edit.
        self._baseline = entry.marks.baseline
