"""Revisions, and what each must remember for `undo` and `sync`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from fcagraph.blueprint import Blueprint
from fcagraph.edits.difference import Difference
from fcagraph.records import Info


class Marks(NamedTuple):
    """Two earlier revisions, or the revision itself."""

    undoable: int  # the one that `undo` would revert next; 0 if none is left
    baseline: int  # the last one that came from the source, by a load or a sync


FIRST_MARKS = Marks(undoable=0, baseline=1)


class Entry(NamedTuple):
    """A revision as history keeps it."""

    summary: str
    difference: Difference
    marks: Marks


@dataclass(frozen=True)
class Head:
    """A lattice's latest revision: all that an edit needs to know."""

    blueprint: Blueprint
    revision: int
    concepts: int
    links: int
    marks: Marks

    def info(self, name: str | None) -> Info:
        blueprint, context = self.blueprint, self.blueprint.context
        return Info(
            name,
            self.revision,
            len(context.objects),
            len(context.attributes),
            context.incidences,
            self.concepts,
            self.links,
            blueprint.min_support,
            blueprint.pinned is not None,
        )


History = Callable[[int, int], list[Entry]]
"""Gives the revisions from one number to another, both included."""

Plan = Callable[[Head, History], Entry]
"""A request. It is asked again if the head has moved on by the time of the commit."""


def undoable(head: Head, history: History) -> Iterator[tuple[int, Entry, Marks]]:
    """The revisions that repeated undos would revert, each with the marks from before it."""
    number = head.marks.undoable
    while number:
        earlier, entry = history(number - 1, number)
        # A stored history may hold replaces that changed nothing.
        if entry.difference:
            yield number, entry, earlier.marks
        number = earlier.marks.undoable


def edits_since_source(head: Head, history: History) -> int:
    """How many edits since the last load or sync still stand, and changed the context."""
    baseline = head.marks.baseline
    if head.marks.undoable <= baseline:
        return 0
    entries = dict(enumerate(history(baseline, head.revision), baseline))
    count, number = 0, head.marks.undoable
    while number > baseline:
        count += entries[number].difference.changes_context
        number = entries[number - 1].marks.undoable
    return count
