"""A clue is a small named rule that says how to read a file, or between which readings to ask."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

Choice = dict[str, Any]
"""Reading options, by their Python keywords."""
T = TypeVar("T")


class Clue(NamedTuple, Generic[T]):
    """Where `holds` is true of the evidence, this proposes one choice, or several if in doubt.

    `example` is a small file that the clue exists for, with a slash for each line break.
    """

    name: str
    example: str
    holds: Callable[[T], object]
    proposes: Sequence[Choice] | Callable[[T], Sequence[Choice]]


def decide(clues: Sequence[Clue[T]], evidence: T) -> Sequence[Choice]:
    """The first clue that holds decides, and so excludes what the later ones would propose."""
    for clue in clues:
        if clue.holds(evidence):
            return clue.proposes(evidence) if callable(clue.proposes) else clue.proposes
    return [{}]
