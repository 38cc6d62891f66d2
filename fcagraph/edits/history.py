"""Revisions, and what each must remember for `undo` and `sync`."""

from collections.abc import Callable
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
