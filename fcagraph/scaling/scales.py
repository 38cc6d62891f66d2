"""The kinds of scale. Each is frozen, is stored with the lattice, and is applied to new rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import isfinite
from typing import Any, Literal, Protocol

from msgspec import Struct

from fcagraph.core.names import clean
from fcagraph.core.quoting import listed, quoted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.scaling import values as cells

Forms = list[tuple[str, str]]
"""A scale's attributes, each as the text before and after the column's name."""
Scaled = tuple[Forms, dict[str, Sequence[int]]]
"""The attributes, and the numbers of those that each value has."""


class Values(Protocol):
    """A column, as far as scaling needs it: its distinct values, and any order that it brings."""

    name: str
    values: list[str]
    levels: Sequence[str]

    def counts(self) -> list[int]: ...
    def fault(self, value: str, problem: str) -> InputError: ...


@dataclass(frozen=True)
class Notation:
    """How one table writes its missing values, numbers and dates."""

    missing: Sequence[str] | None = None
    decimal: str | None = None
    date_format: str | None = None
    negate: bool = False
    columns: Sequence[Values] = ()

    @cached_property
    def blank(self) -> frozenset[str]:
        """The spellings that are missing in any column, in lower case."""
        return frozenset(["", *(clean(spelling).lower() for spelling in self.missing or ())])

    def known(self, column: Values, words: bool = False) -> list[str]:
        """The column's values that are not missing. Among `words`, a ? is a value."""
        missing = self.blank if words or self.missing is not None else self.blank | cells.UNKNOWN
        return [value for value in column.values if value.lower() not in missing]

    @cached_property
    def evident_decimal(self) -> str | None:
        """The decimal mark of the table's numbers, if they agree on one."""
        some = (value for column in self.columns for value in column.values[:100])
        found = (cells.decimal_marks([value]) for value in some if "," in value or "." in value)
        marks = {it[0] for it in found if len(it) == 1}
        return marks.pop() if len(marks) == 1 else None

    def decimal_of(self, values: Sequence[str], units: bool, earlier: str | None) -> str | None:
        """The decimal mark of these numbers, or None if nothing tells what 1,234 means."""
        if len(marks := cells.decimal_marks(values, units)) == 1:
            return marks[0]
        commas = marks and any("," in value for value in values)
        return self.decimal or self.evident_decimal or earlier or (None if commas else ".")


class _Scale(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=str.lower):
    @property
    def setting(self) -> str:
        """The scale as an option names it."""
        return type(self).__name__.lower()


class Boolean(_Scale, frozen=True):
    """One attribute for a column of marks. `blank` says whether a blank cell means no."""

    blank: Literal["missing", "false"] | None = None

    def apply(self, column: Values, notation: Notation) -> Scaled:
        no = (1,) if notation.negate else ()
        lists: dict[str, Sequence[int]] = {"": no if self.blank == "false" else ()}
        for value in notation.known(column):
            if (mark := cells.fold(value)) not in cells.MARKS and mark not in cells.INITIALS:
                raise _misfit(column, value, "true or false")
            lists[value] = (0,) if mark in cells.TRUE or mark == "t" else no
        return [("", ""), ("not ", "")][: 1 + notation.negate], lists


class Nonzero(_Scale, frozen=True):
    """One attribute for a column of quantities, which any number but 0 gives."""

    def apply(self, column: Values, notation: Notation) -> Scaled:
        no = (1,) if notation.negate else ()
        lists: dict[str, Sequence[int]] = {"": no}
        for value in notation.known(column):
            if not cells.is_number(value, True):
                raise _misfit(column, value, "a number")
            lists[value] = (0,) if cells.is_nonzero(value) else no
        return [("", ""), ("not ", "")][: 1 + notation.negate], lists


class Nominal(_Scale, frozen=True):
    """An attribute for each value, or for each part of a list that `split` separates.

    Marks are spelt as `yes` and `no` say. With `absent`, cells such as R's NA are missing.
    """

    type: Literal["word", "number", "mark"]
    split: str | None = None
    yes: str | None = None
    no: str | None = None
    absent: bool = False

    def apply(self, column: Values, notation: Notation) -> Scaled:
        values = notation.known(column, words=self.type == "word")
        if self.absent and notation.missing is None:
            values = [value for value in values if value not in cells.ABSENT]
        spelt: dict[str, str] = {}
        if self.type == "number":
            spelt = number_labels(list(filter(cells.is_number, values)), notation)
        elif self.type == "mark":
            sides = dict.fromkeys(cells.TRUE, self.yes) | dict.fromkeys(cells.FALSE, self.no)
            spelt = {value: sides.get(cells.fold(value)) or value for value in values}
        parts = [cells.split_cell(spelt.get(value, value), self.split) for value in values]
        labels = {it for some in parts for it in some}
        if self.split:
            labels = {it for it in labels if it.lower() not in notation.blank}
        order = sorted(labels, key=_by_number if self.type == "number" else str)
        numbers = {label: number for number, label in enumerate(order)}
        lists = ([numbers[it] for it in some if it in numbers] for some in parts)
        return list(map(self.form, order)), dict(zip(values, lists, strict=True))

    @staticmethod
    def form(label: str) -> tuple[str, str]:
        return "", f"={label}"


class Ordered(_Scale, frozen=True):
    """It compares values with its edges. `format` and `decimal` say how they were written."""

    type: Literal["word", "number", "date"]
    edges: tuple[Any, ...]
    format: str | None = None
    decimal: Literal[".", ","] | None = None

    def __post_init__(self) -> None:
        kinds = (int, float) if self.type == "number" else (str,)
        finite = all(isfinite(it) for it in self.edges if type(it) is float)
        if not finite or any(type(it) not in kinds for it in self.edges):
            raise ValueError(f"Each edge must be a {self.type}")
        if self.type != "word" and any(low >= high for low, high in pairwise(self.edges)):
            raise ValueError("The edges must rise")

    @property
    def labels(self) -> list[str]:
        return [cells.number_label(repr(it)) if self.type == "number" else it for it in self.edges]

    @property
    def setting(self) -> str:
        labels = ('"' + it.replace('"', '""') + '"' if "," in it else it for it in self.labels)
        return f"{type(self).__name__.lower()}:{','.join(labels)}{',' * (len(self.edges) == 1)}"

    def keys(self, column: Values, notation: Notation) -> dict[str, Any]:
        """What to compare each of the column's values by."""
        values, keys = notation.known(column), list[Any]()
        if self.type == "number":
            if not (decimal := notation.decimal_of(values, True, self.decimal)):
                odd = next(value for value in values if "," in value)
                raise column.fault(
                    odd,
                    f"In column {quoted(column.name)}, the comma of {quoted(odd)} may mark "
                    f"decimals or thousands. Name the decimal mark with {option('decimal')}.",
                )
            plain = (cells.plain_number(value, decimal, units=True) for value in values)
            keys = [text and cells.number_value(text) for text in plain]
        elif self.type == "date":
            pattern = date_format(column, notation, self.format)
            keys = [cells.date_value(value, pattern) for value in values]
        else:
            # The exact spelling comes first, since a frame's categories may differ in case alone.
            exact = {level: rank for rank, level in enumerate(self.edges)}
            ranks = {level.casefold(): rank for level, rank in exact.items()}
            values += [it for it in notation.known(column, words=True) if it.casefold() in ranks]
            keys = [exact.get(value, ranks.get(value.casefold())) for value in values]
        if None in keys:
            expected = f"one of {listed(self.edges)}" if self.type == "word" else f"a {self.type}"
            raise _misfit(column, values[keys.index(None)], expected)
        return dict(zip(values, keys, strict=True))

    def apply(self, column: Values, notation: Notation) -> Scaled:
        keys = self.keys(column, notation)
        edges = range(len(self.edges)) if self.type == "word" else self.edges
        if not edges:
            return [], {}
        return self.forms(self.labels), {it: self.run(edges, key) for it, key in keys.items()}

    def forms(self, labels: list[str]) -> Forms:
        return [("", f">={label}") for label in labels]

    def run(self, edges: Sequence[Any], key: Any) -> Sequence[int]:
        """The numbers of the attributes that a value has."""
        return range(bisect_right(edges, key))


class Ordinal(Ordered, frozen=True):
    """`age>=18` for each edge."""


class Interordinal(Ordered, frozen=True):
    """`age<=18` and `age>=18` for each edge. In this order, a value's attributes are one run."""

    def forms(self, labels: list[str]) -> Forms:
        return [("", f"{sign}={label}") for sign in "<>" for label in labels]

    def run(self, edges: Sequence[Any], key: Any) -> Sequence[int]:
        return range(bisect_left(edges, key), len(edges) + bisect_right(edges, key))


class Bins(Ordered, frozen=True):
    """`age<18`, `18<=age<65` and `age>=65`."""

    def forms(self, labels: list[str]) -> Forms:
        inner = ((f"{low}<=", f"<{high}") for low, high in pairwise(labels))
        return [("", f"<{labels[0]}"), *inner, ("", f">={labels[-1]}")]

    def run(self, edges: Sequence[Any], key: Any) -> Sequence[int]:
        return (bisect_right(edges, key),)


Scale = Boolean | Nonzero | Nominal | Ordinal | Interordinal | Bins


def number_labels(values: list[str], notation: Notation) -> dict[str, str]:
    """One spelling for each of these numbers. It is empty if they are not all numbers."""
    marks = cells.decimal_marks(values)
    if not marks or not (mark := notation.decimal_of(values, False, None)):
        return {}
    return {value: cells.number_label(cells.plain_number(value, mark) or "") for value in values}


def date_format(column: Values, notation: Notation, earlier: str | None = None) -> str:
    """How the column writes its dates. It is refused if day and month cannot be told apart."""
    values = notation.known(column)
    for pattern in filter(None, (notation.date_format, earlier)):
        if all(cells.date_value(value, pattern) for value in values):
            return pattern
    found = cells.date_formats(values) or cells.date_formats(values[:1])[:1]
    if len(found) > 1:
        odd = next(it for it in values if len({cells.date_value(it, way) for way in found}) > 1)
        raise column.fault(
            odd,
            f"In column {quoted(column.name)}, {quoted(odd)} may have its day or its month first. "
            f"Use {option('date_format', found[0])} or {option('date_format', found[1])}.",
        )
    return found[0] if found else notation.date_format or "iso"


def _misfit(column: Values, value: str, expected: str) -> InputError:
    return column.fault(
        value,
        f"In column {quoted(column.name)}, {quoted(value)} is not {expected}. Mend it, name it "
        f"with {option('missing')}, or use {option('drop')} or {option('scale')}.",
    )


def _by_number(label: str) -> tuple[float, str]:
    return float(cells.plain_number(label, ".") or "inf"), label
