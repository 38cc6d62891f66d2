"""The history of a lattice in memory."""

from collections.abc import Hashable
from datetime import UTC, datetime

from fcagraph.context.difference import Difference
from fcagraph.edits.history import FIRST_MARKS, Entry, Past, Revision
from fcagraph.edits.kept import KeptItem, follow
from fcagraph.lattice.definition import Definition


class Chronicle:
    """A `Timeline` that holds its revisions in a list, and the last one whole."""

    def __init__(self, definition: Definition, past: Past = ()) -> None:
        """`past` leads up to the definition. Without it, this is revision 1."""
        self._definition = definition
        self._made = list(past) or [(Entry("build", Difference(), FIRST_MARKS), datetime.now(UTC))]
        self.items: list[KeptItem] = []

    @property
    def key(self) -> Hashable:
        return self

    @property
    def latest(self) -> int:
        return len(self._made)

    def history(self, first: int, last: int) -> list[Entry]:
        return [entry for entry, _ in self._made[first - 1 : last]]

    def lines(self, first: int, last: int) -> list[Revision]:
        made = enumerate(self._made[first - 1 : last], first)
        return [Revision(number, time, entry.summary) for number, (entry, time) in made]

    def anchor(self, revision: int) -> tuple[int, Definition]:
        return self.latest, self._definition

    def kept(self, kind: str | None) -> tuple[int, list[KeptItem]]:
        return self.latest, [item for item in self.items if kind in (None, item.kind)]

    def append(self, entry: Entry, definition: Definition) -> None:
        self._made.append((entry, datetime.now(UTC)))
        self._definition = definition
        self.items = follow(self.items, [entry.difference])
