"""What the columns of a table show: what a row stands for, and which column names the objects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from math import comb, prod

import numpy as np

from fcagraph.formats.clues import Choice, Clue
from fcagraph.formats.grid import Column, Table
from fcagraph.formats.record import Numbers
from fcagraph.formats.sample import common_form
from fcagraph.scaling.choice import MANY_VALUES, are_codes, list_separator, may_be_codes
from fcagraph.scaling.scales import Notation
from fcagraph.scaling.values import are_marks, is_number

# A log seldom has more columns than these, and a bare one has little but its key and its item.
_LOG_WIDTH, _BARE_WIDTH = 12, 5

Key = tuple[Column, ...]


def _joined(key: Key) -> Numbers:
    """A number for each row that is equal where all these columns are."""
    codes = key[0].codes.astype(np.int64)
    for column in key[1:]:
        codes = codes * len(column.values) + column.codes
    return codes


def _runs(codes: Numbers) -> int:
    return 1 + int(np.count_nonzero(np.diff(codes)))


def _distinct(*key: Column) -> int:
    return _runs(np.sort(_joined(key))) if key[1:] else len(key[0].values)


def _grouped(*key: Column) -> bool:
    """Whether the rows that agree in these columns stand together."""
    return _runs(_joined(key)) <= 1.1 * _distinct(*key)


def _digits(column: Column) -> int:
    """The length of the shortest of the column's first whole numbers."""
    whole = (value.removesuffix(".0") for value in column.values[:1000])
    return min(map(len, filter(str.isdecimal, whole)), default=0)


@dataclass
class Columns:
    """Measures of a table. `free` are the columns for which no option has a use yet."""

    table: Table
    free: list[Column]
    notation: Notation
    frame: bool  # Two columns of a frame are a table, unless pairs are asked for.

    @property
    def height(self) -> int:
        return len(self.table.body)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """A column holds marks, lists, moments, fractions, years, whole numbers, ids or words."""
        return {column.name: self._kind(column) for column in self.free}

    def _kind(self, column: Column) -> str:
        if len(column.values) < 12 and are_marks(self.notation.known(column)):
            return "marks"
        values = column.values[:: len(column.values) // 40 + 1]
        if (form := common_form(values)) != "number":
            # A few names in a first column may share a part by chance.
            telling = column.place > 0 or self.height > 6
            lists = column.place in self.table.lists or (
                telling and list_separator(column.values).sure
            )
            return "lists" if lists else {"": "words", "moment": "moments"}.get(form, "ids")
        if not all(it.removesuffix(".0").isdecimal() for it in values if is_number(it, True)):
            return "fractions"
        years = all(re.fullmatch(r"(18|19|20)\d\d(\.0)?", it) for it in values if is_number(it))
        return "years" if years and len(column.values) < 150 else "whole"

    def of(self, *kinds: str) -> list[Column]:
        return [column for column in self.free if self.kinds[column.name] in kinds]

    @cached_property
    def names(self) -> Column | None:
        """The first column whose values tell the rows apart."""
        if self.table.corner and self.free and self.free[0].place == 0 and any(self.free[0].values):
            return self.free[0]
        able = self.of("words", "ids", "whole", "years", "moments") * (len(self.table.places) > 1)
        return next((it for it in able if not it.levels and self._can_name(it)), None)

    def _can_name(self, column: Column) -> bool:
        kind, first, size = (
            self.kinds[column.name],
            column.place == 0,
            sum(map(bool, column.values)),
        )
        distinct = size >= 0.95 * self.height
        alone = len(self.table.places) == len(self.of("marks")) + 1
        if kind in ("whole", "years"):
            if first and size > max(MANY_VALUES, 0.9 * self.height) and _digits(column) > 4:
                return True
            if not distinct or not first:
                return distinct and self.height > 4 and are_codes(column)
            # Amounts may all differ too, but they come in no order and in many lengths.
            top = [(len(it), it) for it in column.texts()[:50]]
            ordered = all(a < b for a, b in pairwise(top)) or max(top)[0] == _digits(column) > 2
            return size == self.height and (
                ordered or alone or self.height > MANY_VALUES or are_codes(column)
            )
        if first:
            shared = kind != "moments" and 2 * size > self.height and (alone or size > MANY_VALUES)
            return distinct or shared
        short = max(map(len, column.values)) <= 100
        return distinct and short and kind != "moments" and (self.height > 2 or alone)

    @cached_property
    def others(self) -> list[Column]:
        return [column for column in self.free if column is not self.names]

    @cached_property
    def may_be_pairs(self) -> bool:
        if not len(self.table.places) == len(self.free) == 2 or self.table.corner or self.frame:
            return False
        first, second = (self.kinds[column.name] for column in self.free)
        unfit = ("fractions", "marks") if self.table.header else ("fractions",)
        repeats = len(self.free[0].values) < self.height or not self.table.header
        ranked = any(column.levels for column in self.free)
        return repeats and not ranked and first not in unfit and second != "marks"

    @property
    def may_be_properties(self) -> bool:
        """Whether two columns have too few values, or too fine ones, to make pairs."""
        few = len(self.free[0].values) <= MANY_VALUES and 2 * _distinct(*self.free) <= self.height
        return few or self.kinds[self.free[1].name] == "fractions"

    @property
    def are_quantities(self) -> bool:
        """Whether all columns hold amounts, of which a third or more are 0 or blank."""
        kinds = {self.kinds[column.name] for column in self.others}
        amounts = sum(self.kinds[column.name] != "marks" for column in self.others)
        if amounts < max(2, len(self.others) / 6) or kinds - {"marks", "whole", "fractions"}:
            return False
        zeros = []
        for column in self.others:
            if not all(is_number(it) and it[0] != "-" for it in self.notation.known(column)[:50]):
                return False
            counts = zip(column.values, column.counts(), strict=True)
            zeros.append(sum(count for value, count in counts if not value.strip("0.,")))
        return 3 * sum(zeros) >= self.height * len(zeros) and 10 * zeros.count(0) <= len(zeros)

    @cached_property
    def logs(self) -> list[Choice]:
        """The ways to take each row for an event that gives an object one attribute."""
        # An event may have a number, but no name. Nor does it consist mostly of marks.
        named = any(len(it.values) >= 0.95 * self.height for it in self.of("words"))
        if (
            named
            or len(self.free) < 3
            or self.height < 4
            or 2 * len(self.of("marks")) >= len(self.free)
        ):
            return []
        able = self.of("words", "ids", "whole")
        usable = [it for it in able if 1 < len(it.values) <= 0.9 * self.height][:_LOG_WIDTH]
        return [
            {
                "as_": "pairs",
                "object": [it.name for it in key],
                "attribute": [it.name for it in item],
            }
            for key in self._keys(usable)
            for item in self._items(key, usable)
        ][:7]

    def _keys(self, usable: list[Column]) -> Iterator[Key]:
        """The columns that may be the object, alone or with a second, as a card and a day."""
        for column, following in pairwise([*usable, None]):
            if column is None or (column.place > 3 and self.kinds[column.name] != "ids"):
                continue
            if not self._may_be_key(column):
                continue
            # Only dates and the number of the row come before a first column.
            before = (it for it in self.free if it.place < column.place and it is not self.names)
            first = all(self.kinds[it.name] == "moments" for it in before)
            if likely := self._is_key(column, first):
                yield (column,)
            other = next(iter(self.of("moments")), following if first else None)
            if other is None or len(self.free) > _LOG_WIDTH or self.kinds[other.name] == "words":
                continue
            finer = max(len(column.values), len(other.values)) < _distinct(column, other)
            if finer and _distinct(column, other) <= 0.7 * self.height:
                dated = likely and other is not following and self._items((column,), usable)
                if dated or (_grouped(column, other) and (first or self.height > MANY_VALUES)):
                    yield column, other

    def _may_be_key(self, column: Column) -> bool:
        """A key is hardly ever blank, and its numbers are not round as amounts are."""
        blanks = column.counts()[column.values.index("")] if "" in column.values else 0
        if self.kinds[column.name] == "words":
            return 20 * blanks < self.height
        rounded = all(it.removesuffix(".0").endswith("0") for it in column.values[:50] if it)
        return 4 * blanks < self.height and not rounded

    def _is_key(self, column: Column, first: bool) -> bool:
        """Whether repeated values look like things of their own, and not like a property."""
        kind, size, grouped = self.kinds[column.name], len(column.values), _grouped(column)
        bare, many = len(self.free) <= _BARE_WIDTH, size > MANY_VALUES
        numbered = self.names is not None and len(self.names.values) >= 0.95 * self.height
        if len(self.free) > _LOG_WIDTH:
            return grouped and many and (kind == "ids" or (kind == "whole" and _digits(column) > 3))
        if kind == "whole":
            # Such numbers either count the objects from 1, or are long.
            counting = first and all(str(n + 1) in column.values for n in range(min(size, 3)))
            scattered = many and (counting or _digits(column) > 3) and 2 * size <= self.height
            long = _digits(column) > 2 or (first and many and max(map(len, column.values)) > 2)
            return (grouped and (counting or long)) or (scattered and (bare or first))
        if kind == "ids":
            return many or (first and bare) or (grouped and (first or self.height > 6))
        dated = bool(self.of("moments"))
        # Few properties have more than six values, so a bare table that starts with one is a log.
        likely = bare and (grouped or size > (2 if dated else 6) or self._never_repeats(column))
        enough = (many and not numbered) or likely
        return first and enough and (not numbered or dated or len(self.free) < _BARE_WIDTH)

    def _never_repeats(self, key: Column) -> bool:
        """Whether no value meets an item twice, though by chance that would happen four times.

        If nearly every combination occurs, the table is a design and its rows are meant to differ.
        """
        words = [column for column in self.of("words", "ids") if column is not key]
        for item in (*combinations(words, 1), *combinations(words, 2)):
            possible = prod(len(column.values) for column in (key, *item))
            crowded = self.height < 0.9 * possible and comb(self.height, 2) >= 4 * possible
            if crowded and _distinct(key, *item) == self.height:
                return True
        return False

    def _items(self, key: Key, usable: list[Column]) -> list[Key]:
        """The columns whose values seldom repeat within an object, yet recur in other objects."""
        objects, found = _distinct(*key), []
        # A column that the key determines, as a user does a team, describes the object.
        varying = [it for it in usable if self._may_be_key(it) and _distinct(*key, it) > objects]
        words = [column for column in varying if self.kinds[column.name] != "whole"]
        doubles = combinations(words, 2) if len(self.free) <= _BARE_WIDTH + 2 else ()
        for item in [*((it,) for it in varying if self._is_item(it, key)), *doubles]:
            pairs, size = _distinct(*key, *item), _distinct(*item)
            # The same thing may be bought again, so a bare log of many items can repeat its pairs.
            least = 0.3 if len(self.free) <= _BARE_WIDTH and min(size, objects) > 6 else 0.7
            # If every object has every item, this is the design of an experiment.
            complete = pairs >= 0.9 * objects * size and self.height > MANY_VALUES
            needed = len(item) == 1 or size > max(len(it.values) for it in item)
            if needed and not complete and size < pairs >= least * self.height:
                found.append((0.05 * len(item) - round(pairs / self.height, 1), item))
        return [item for _, item in sorted(found, key=lambda it: it[0])[:3]]

    def _is_item(self, column: Column, key: Key) -> bool:
        """Numbers are mostly measures. As items, they follow the key and precede any measure."""
        if self.kinds[column.name] != "whole":
            return True
        between = [it for it in self.free if key[-1].place < it.place < column.place]
        beside = column.place > key[-1].place and all(
            self.kinds[it.name] == "moments" for it in between
        )
        early = all(it.place > column.place for it in self.of("fractions", "marks"))
        ids = self.kinds[key[0].name] != "words" and (
            len(self.free) <= _BARE_WIDTH or _digits(column) > 3
        )
        # A few groups of many rows are those of an experiment.
        many = len(key[0].values) ** 2 >= self.height / 4 or len(key[0].values) > MANY_VALUES
        return len(key) == 1 and beside and early and ids and many

    @property
    def ticked_or_unknown(self) -> bool:
        ticked = sum(len(it.values) <= 2 and "?" in it.values for it in self.others)
        return ticked > max(1, len(self.others) / 2)

    @cached_property
    def doubtful_codes(self) -> list[str]:
        many = (column for column in self.others if len(column.values) > MANY_VALUES)
        found = [column.name for column in many if may_be_codes(column, self.notation)]
        # A table has few columns of codes, but may have many of like amounts.
        return found if len(found) < 4 else []

    @cached_property
    def doubtful_lists(self) -> dict[str, str]:
        alone = len(self.others) == 1
        found = {column.name: list_separator(column.values, alone) for column in self.others}
        return {name: it.mark for name, it in found.items() if it.mark and not it.sure}


_PAIRS: Choice = {"as_": "pairs"}
_TABLE: Choice = {"as_": "table"}

WHAT_A_ROW_IS: list[Clue[Columns]] = [
    Clue(
        "two columns whose rows mostly repeat may be two properties",
        "sex,deck/f,a/f,a/f,a/m,b/m,b/m,b/f,b",
        lambda it: it.may_be_pairs and it.may_be_properties,
        [_TABLE, _PAIRS],
    ),
    Clue("two columns are pairs", "user,role/al,dev/al,ops", lambda it: it.may_be_pairs, [_PAIRS]),
    Clue(
        "amounts among many zeros may be quantities",
        "order,figs,oats/1,2,0/2,0,1/3,0,3",
        lambda it: it.are_quantities,
        [_TABLE | {"scale": ["*=nonzero"]}, _TABLE],
    ),
    Clue(
        "a key repeats with ever new values, as in a log",
        "user,app,right/u1,db,read/u1,web,edit/u2,db,read/u2,web,read",
        lambda it: it.logs,
        lambda it: [*it.logs, _TABLE],
    ),
]
WHAT_A_COLUMN_IS: list[Clue[Columns]] = [
    Clue(
        "a ? beside one other value, in most columns, is no value",
        "figs,oats,rye/t,?,t/?,t,?/t,t,?",
        lambda it: it.notation.missing is None and it.ticked_or_unknown,
        [{"missing": ["?"]}],
    ),
    Clue(
        "numbers of one length may be codes",
        "name,zip/" + "/".join(f"p{n},{55001 + 37 * n}" for n in range(25)),
        lambda it: it.doubtful_codes,
        lambda it: [{"drop": it.doubtful_codes}, *_scaled(it.doubtful_codes, "nominal", "bins")],
    ),
    Clue(
        "parts that keep their positions may be lists",
        'name,has/g,"a, b"/h,"a, b, c"/i,"d, e"',
        lambda it: it.doubtful_lists,
        lambda it: [{"split": it.doubtful_lists}, *_scaled([*it.doubtful_lists], "nominal")],
    ),
]


def _scaled(names: list[str], *kinds: str) -> list[Choice]:
    return [{"scale": dict.fromkeys(names, kind)} for kind in kinds]
