"""Which attributes came from which column of a table, and how bounds read as ranges."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, reduce
from itertools import pairwise
from operator import and_, or_
from typing import Literal, NamedTuple, Self

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.object_bits import ObjectBits
from fcagraph.core.names import Names, name_list, one_name, unknown
from fcagraph.formats.provenance import Provenance
from fcagraph.scaling.values import number_label

Phrasing = Callable[[Names], tuple[str, ...]]
"""Writes attributes for people, with the bounds on each column as one range."""

_SPACED = re.compile(" (<=|>=|<|=) ")


class Bound(NamedTuple):
    """An attribute that says that a column's value is at least, or at most, an edge."""

    column: str
    side: Literal[">=", "<="]
    rank: int  # the edge's place in the scale
    edge: str

    @property
    def name(self) -> str:
        """The name that the scale gives it."""
        return f"{self.column}{self.side}{self.edge}"


class ColumnMap:
    """The columns behind a context's attributes, under the names that those have today.

    >>> bounds = [Bound("age", side, *it) for side in (">=", "<=") for it in enumerate("159")]
    >>> rows = {n: [it.name for it in bounds if eval(f"{n}{it.side}{it.edge}")] for n in "13579"}
    >>> columns = ColumnMap(lambda: CrossTable.of(rows), {it.name: it for it in bounds})
    >>> columns.readable(rows["5"]), columns.readable(rows["7"])
    (('age = 5',), ('age>=5',))
    """

    def __init__(
        self,
        table: Callable[[], CrossTable],
        bounds: Mapping[str, Bound],
        bins: Mapping[str, str] = {},
        members: Callable[[CrossTable], Mapping[str, str]] = lambda _: {},
    ) -> None:
        """`table` is called only when the crosses matter, since a store must first read them."""
        self._read_table, self.bounds, self._bins, self._members = table, bounds, bins, members
        self._folded: dict[tuple[str, ...], tuple[str, ...]] = {}

    @classmethod
    def of(cls, provenance: Provenance, table: Callable[[], CrossTable]) -> Self:
        scales, today = provenance.to_json().get("scales", {}), provenance.renames.today
        bounds, bins, given = {}, {}, {}
        for column, scale in scales.items():
            edges = scale.get("edges", ())
            if scale.get("type") == "number":
                edges = [number_label(repr(it)) for it in edges]
            if scale["kind"] == "bins" and edges:
                for low, high in pairwise(edges):
                    bins[f"{low}<={column}<{high}"] = f"{low} <= {column} < {high}"
                    given[f"{low}<={column}<{high}"] = column
                given[f"{column}<{edges[0]}"] = given[f"{column}>={edges[-1]}"] = column
            elif scale["kind"] == "boolean":
                given[column] = given[f"not {column}"] = column
            else:
                sides: tuple[Literal[">=", "<="], ...] = (">=", "<=")
                for side in sides[: 1 + (scale["kind"] == "interordinal")]:
                    for it in enumerate(edges):
                        bound = Bound(column, side, *it)
                        given[bound.name] = column
                        if name := today.get(bound.name, bound.name):
                            bounds[name] = bound
        nominal = {c for c, it in scales.items() if it["kind"] == "nominal" and not it.get("split")}

        def members(context: CrossTable) -> dict[str, str]:
            earlier = {name: source for source, name in today.items()}
            found = {}
            for name in context.attributes:
                source = earlier.get(name, name)
                starts = (it for it in _before_equals(source) if it in nominal)
                if column := given.get(source) or next(starts, None):
                    found[name] = column
            return found

        return cls(table, bounds, bins, members)

    @cached_property
    def table(self) -> CrossTable:
        return self._read_table()

    @cached_property
    def column_of(self) -> Mapping[str, str]:
        """The column of each attribute that stands for a cell's one value, or a range of them."""
        return self._members(self.table)

    def meant(self, text: str) -> list[str]:
        """The attribute with this name, or else all those of the column with this name."""
        table = self.table
        name = table.attribute_spelling.of(one_name("attribute or column", text))
        if name in table.attribute_numbers:
            return [name]
        found = [it for it, column in self.column_of.items() if column == name]
        # Lists, and files that were scaled elsewhere, show their columns only in the names.
        found = found or [it for it in table.attributes if it.startswith(f"{name}=")]
        if not found:
            known = (*table.attributes, *self.column_of.values())
            raise unknown("attribute or column", text, known)
        return found

    def spelt_out(self, texts: Names) -> list[str]:
        """The attributes behind each range that `readable` might have written. Names stay."""
        names = []
        for text in name_list(texts):
            meant = _meanings(text) if may_be_range(text) else []
            known = self.table.attribute_numbers if meant else {}
            is_range = text not in known and meant and all(it in known for it in meant)
            names += meant if is_range else [text]
        return names

    def all_readable(self, sets: list[tuple[str, ...]]) -> Iterable[tuple[str, ...]]:
        return map(self.readable, sets) if self.bounds or self._bins else sets

    def readable(self, attributes: Names) -> tuple[str, ...]:
        """The attributes in their order, with the bounds on each column as one range.

        What is left out follows from what is shown, so both select the same objects.
        """
        given = name_list(attributes)
        if self.bounds.keys().isdisjoint(given):
            return tuple(map(self._bins.get, given, given))
        together: dict[str | tuple[str], list[str]] = {}
        for name in given:
            bound = self.bounds.get(name)
            together.setdefault((bound.column,) if bound else name, []).append(name)
        shown: list[str] = []
        for key, names in together.items():
            if isinstance(key, str):
                shown.append(self._bins.get(key, key))
                continue
            if (asked := tuple(names)) not in self._folded:
                self._folded[asked] = self._fold(key[0], names)
            shown += self._folded[asked]
        return tuple(shown)

    def _fold(self, column: str, names: list[str]) -> tuple[str, ...]:
        bounds, objects = self.bounds, self._objects
        ranked = sorted(names, key=lambda it: bounds[it].rank)
        lowers, uppers = ([it for it in ranked if bounds[it].side == side] for side in (">=", "<="))
        tightest = lowers[-1:] + uppers[:1]
        ends = [it for it in tightest if objects[it] != self._with_value[column]]
        if not ends and self._with_value[column] != objects.everyone:
            ends = tightest  # These still exclude the objects whose value is missing.
        within = reduce(and_, (objects[it] for it in ends), objects.everyone)
        # After an edit by hand, a looser bound may exclude an object that the range lets in.
        return (*self._range(ends), *(it for it in names if within & ~objects[it]))

    def _range(self, ends: list[str]) -> list[str]:
        """Join two bounds, unless they contradict each other or the user has renamed one."""
        if len(ends) < 2 or any(self.bounds[it].name != it for it in ends):
            return ends
        low, high = (self.bounds[it] for it in ends)
        if low.rank == high.rank:
            return [f"{low.column} = {low.edge}"]
        return [f"{low.edge} <= {low.column} <= {high.edge}"] if low.rank < high.rank else ends

    @cached_property
    def _objects(self) -> ObjectBits:
        return ObjectBits(self.table)

    @cached_property
    def _with_value(self) -> dict[str, int]:
        """The objects that meet any of a column's bounds."""
        sets = defaultdict(list)
        for name, bound in self.bounds.items():
            sets[bound.column].append(self._objects[name])
        return {column: reduce(or_, some) for column, some in sets.items()}


def may_be_range(text: object) -> bool:
    return isinstance(text, str) and _SPACED.search(text) is not None


def _meanings(text: str) -> list[str]:
    """The names that a scale gives the attributes of a range.

    >>> _meanings("1 <= x <= 5"), _meanings("x = 3"), _meanings("1 <= x < 5")
    (['x>=1', 'x<=5'], ['x>=3', 'x<=3'], ['1<=x<5'])
    """
    match _SPACED.split(text):
        case [low, "<=", column, "<=", high]:
            return [f"{column}>={low}", f"{column}<={high}"]
        case [column, "=", edge]:
            return [f"{column}>={edge}", f"{column}<={edge}"]
        case parts:
            return ["".join(parts)]


def _before_equals(name: str) -> Iterator[str]:
    """Each start of the name that an equals sign follows, since a column's name may have one."""
    return (name[: it.start()] for it in re.finditer("=", name))
