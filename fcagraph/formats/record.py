"""What every reader returns, and how it tells what it did."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fcagraph.context.settings import Settings
from fcagraph.core.quoting import listed
from fcagraph.errors import InputError
from fcagraph.formats.naming import unique_names
from fcagraph.formats.provenance import Provenance
from fcagraph.formats.recipe import Recipe

Numbers = NDArray[np.integer[Any]]


@dataclass
class Record:
    """Names, and the row and column number of each cross, in any order."""

    objects: Sequence[str]
    attributes: Sequence[str]
    rows: Numbers
    columns: Numbers
    provenance: Provenance = Provenance()
    settings: Settings | None = None  # those of a backup's lattice
    history: Sequence[Any] = ()  # a backup's revisions, as JSON values
    kept: Sequence[Any] = ()  # a backup's roles and other kept items, likewise

    def noting(self, **fields: Any) -> "Record":
        """The same record, with these fields set in its recipe."""
        recipe = msgspec.structs.replace(self.provenance.recipe, **fields)
        return replace(self, provenance=replace(self.provenance, recipe=recipe))


@dataclass
class Report:
    """How a source was read: a line or two, and a notice for each guess, renaming or omission."""

    shape: str = ""
    details: list[str] = field(default_factory=list)
    scaling: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        first = "; ".join([self.shape, *self.details])
        return f"{first}. {self.scaling}".rstrip() if self.shape else ""

    def notice(self, text: str) -> None:
        self.notices.append(text)

    def lookalikes(self, names: Sequence[str]) -> None:
        """Point out names that were gathered from cells and differ only in letter case."""
        first: dict[str, str] = {}
        for name in names:
            if (other := first.setdefault(name.casefold(), name)) != name:
                self.notice(f"Names that differ only in case stay apart: {listed([other, name])}.")
                return

    def distinct(self, kind: str, names: Sequence[str]) -> list[str]:
        """Make these names non-empty and distinct, and say which changed."""
        if not all(names):
            filled = [name or f"{kind} {number}" for number, name in enumerate(names, 1)]
            self.notice(f"Blank {kind} names became {_changed(names, filled)}.")
            names = filled
        unique = unique_names(names)
        if unique != list(names):
            self.notice(f"Repeated {kind} names got a suffix: {_changed(names, unique)}.")
        return unique


def _changed(before: Sequence[str], after: Sequence[str]) -> str:
    return listed(new for old, new in zip(before, after, strict=True) if old != new)


def from_lists(
    objects: Sequence[str], attributes: Sequence[str], lists: Sequence[Sequence[int]], shape: str
) -> Record:
    """The record in which each object has the attributes numbered in its list."""
    rows = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
    columns = np.fromiter(chain.from_iterable(lists), np.int64)
    return Record(objects, attributes, rows, columns, Provenance.of(Recipe(shape)))


def at(line: int, problem: str) -> InputError:
    """An error on a line. The caller of the reader puts the file's name before it."""
    return InputError(f"line {line}: {problem}")


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the source's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        error.args = (f"{source}{joint}{error}",)
        raise
