"""What the columns of a table stand for: names, the two sides of a log, codes or lists."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise
from math import comb, inf, prod

import numpy as np

from fcagraph.formats.grid import Column, Table
from fcagraph.formats.questions import Choice
from fcagraph.formats.record import Numbers
from fcagraph.scaling.choice import MANY_VALUES, are_codes, list_separator, may_be_codes
from fcagraph.scaling.scales import Notation
from fcagraph.scaling.values import (
    ID,
    INITIALS,
    NAME,
    OWNER,
    THING,
    are_initials,
    are_marks,
    common_form,
    is_number,
    whole,
)

Key = tuple[Column, ...]
# A log is offered if the signs for it add up to this.
_ENOUGH = 5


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


def _least(column: Column) -> int:
    """The smallest of the column's first whole numbers."""
    return min((it for it in map(whole, column.values[:200]) if it is not None), default=0)


def _share_of_zeros(column: Column) -> float:
    counts = zip(column.values, column.counts(), strict=True)
    return sum(count for value, count in counts if not value.strip("0.,E+")) / len(column.codes)


class Meaning:
    """What a table shows of its `free` columns, which are those that no option has a use for."""

    def __init__(self, table: Table, free: list[Column], notation: Notation) -> None:
        self.table, self.free, self.notation, self.height = table, free, notation, len(table.body)
        self.kinds = {column.name: self._kind(column) for column in free}

    def _kind(self, column: Column) -> str:
        """A column holds marks, lists, moments, fractions, years, whole numbers, ids or words."""
        if len(column.values) < 12 and are_marks(self.notation.known(column)):
            return "marks"
        values = column.values[:: len(column.values) // 40 + 1]
        if (form := common_form(values)) != "number":
            # A few names in a first column may share a part by chance.
            if (column.place > 0 or self.height > 6) and list_separator(column.values).sure:
                return "lists"
            return {"": "words", "moment": "moments"}.get(form, "ids")
        numbers = [whole(it) for it in values if is_number(it, True)]
        if None in numbers:
            return "fractions"
        if ID.fullmatch(column.name):
            return "ids"
        years = len(column.values) < 150 and all(1800 <= (it or 0) < 2100 for it in numbers)
        return "years" if years and numbers else "whole"

    def of(self, *kinds: str) -> list[Column]:
        return [column for column in self.free if self.kinds[column.name] in kinds]

    @cached_property
    def names(self) -> Column | None:
        """The first column whose values tell the rows apart."""
        if self.table.corner and self.free and self.free[0].place == 0 and any(self.free[0].values):
            return self.free[0]
        able = self.of("words", "ids", "whole", "years", "moments") * (len(self.table.places) > 1)
        alone = len(self.table.places) == len(self.of("marks")) + 1
        return next((it for it in able if not it.levels and self._can_name(it, alone)), None)

    def _can_name(self, column: Column, alone: bool) -> bool:
        """`alone` is whether all the other columns are marks."""
        kind, first = self.kinds[column.name], column.place == 0
        size = len(column.values) - ("" in column.values)
        distinct, many = size >= 0.95 * self.height, size > MANY_VALUES
        if kind not in ("whole", "years"):
            titled = alone or many or NAME.fullmatch(column.name)
            if first:
                return distinct or (kind != "moments" and 2 * size > self.height and bool(titled))
            short = distinct and max(map(len, column.values)) <= 100
            return short and kind != "moments" and (self.height > 2 or alone)
        if not first:
            return distinct and self.height > 4 and are_codes(column)
        if size < self.height:
            return many and size > 0.9 * self.height and _least(column) > 9999
        # Amounts may all differ too, but they come in no order and in many lengths.
        top = [whole(column.values[code]) or 0 for code in column.codes[:50].tolist()]
        alike = min(top, default=0) > 99 and len(str(min(top))) == len(str(max(top)))
        ordered = all(a < b for a, b in pairwise(top)) or NAME.fullmatch(column.name)
        return bool(ordered or alike or alone or many or are_codes(column))

    def shapes(self, frame: bool) -> list[Choice]:
        """What a row may stand for. Two columns of a `frame` are never taken for pairs."""
        table: Choice = {"as_": "table"}
        two_columns = len(self.table.places) == len(self.free) == 2
        if two_columns and not (frame or self.table.corner) and (shapes := self._pair_shapes()):
            return shapes
        if self._are_quantities():
            return [table | {"scale": ["*=nonzero"]}, table]
        logs = [choice for _, choice in sorted(self._logs(), key=lambda it: -it[0])[:7]]
        if not logs:
            return []
        if flag := self.flag and self.flag.name:
            others = [it for it in logs if flag not in it["object"] + it["attribute"]]
            flagged = [it | {"where": [flag]} for it in others[:2]]
            # Among further columns, it more likely tells something else, such as a second order.
            logs = flagged + logs if len(self.free) == 3 else logs + flagged[:1]
        return [*logs, table]

    @cached_property
    def flag(self) -> Column | None:
        """The one column that may say whether a row's pair holds, by a no or a 0 in some rows."""
        marks = [it for it in self.of("marks") if len(it.values) > 1]
        amounts = [it for it in self.of("whole", "fractions") if 3 * _share_of_zeros(it) >= 1]
        found = [it for it in marks + amounts if it.place > 1]
        return found[0] if len(found) == 1 else None

    def _pair_shapes(self) -> list[Choice]:
        """What two columns may be, or nothing if they cannot be pairs."""
        (owner, thing), (first, second) = self.free, self.kinds.values()
        unique = len(owner.values) == self.height
        unfit = first == "fractions" or second == "marks" or owner.levels or thing.levels
        if unfit or (self.table.header and (first == "marks" or unique)):
            return []
        if unique:
            # An object that has only one row may have all its attributes in one cell.
            mark, sure = list_separator(thing.values, words=True)
            if mark and not sure:
                return [{"as_": "pairs", "split": [f"{thing.name}={mark}"]}, {"as_": "pairs"}]
        # Few values whose rows mostly repeat may be two properties.
        few = len(owner.values) <= MANY_VALUES and 2 * _distinct(*self.free) <= self.height
        # A few pairs of which many lack an attribute may be baskets of one or two items.
        lone = self.height < min(MANY_VALUES, 4 * thing.count("")) and first == second
        shapes = {"table": few or second == "fractions", "pairs": True, "baskets": lone}
        return [{"as_": shape} for shape, likely in shapes.items() if likely]

    def _are_quantities(self) -> bool:
        """Whether all columns hold amounts, of which many are 0 or blank."""
        columns = [column for column in self.free if column is not self.names]
        amounts = [it for it in columns if self.kinds[it.name] in ("whole", "fractions")]
        if not amounts or len(amounts) + len(self.of("marks")) < len(columns):
            return False
        cells = (value for column in columns for value in self.notation.known(column)[:50])
        if not all(is_number(cell) and cell > "." for cell in cells):
            return False
        if len(amounts) < max(2, len(columns) / 6):
            # Among many columns of 0 and 1, a rare 2 is a quantity, but a number of legs is not.
            return len(columns) > 5 and min(map(_share_of_zeros, amounts)) > 0.8
        zeros = list(map(_share_of_zeros, columns))
        return 3 * sum(zeros) >= len(zeros) and 10 * zeros.count(0) <= len(zeros)

    def _logs(self) -> Iterator[tuple[float, Choice]]:
        """The ways to take each row for an event that gives an object one attribute."""
        # An event may have a number, but no name. Nor does it consist mostly of marks.
        named = any(len(it.values) >= 0.95 * self.height > 6 for it in self.of("words"))
        if named or len(self.free) < max(3, 2 * len(self.of("marks")) + 1) or self.height < 3:
            return
        able = [it for it in self.of("words", "ids", "whole") if len(it.values) > 1]
        # A first column that differs in every row numbers the events.
        able = [it for it in able[:20] if it.place > 0 or len(it.values) < self.height]
        usable = [it for it in able if 4 * it.count("") < self.height][:12]
        words = [it for it in usable if self.kinds[it.name] != "whole"]
        items = [*combinations(usable, 1), *combinations(words * (len(self.free) < 8), 2)]
        # An object may be two columns together, as a card and a day, or a shop and a receipt.
        doubles = [(it, day) for it in usable for day in self.of("moments")[:1]]
        doubles += [it for it in pairwise(usable[:2]) if self.kinds[it[1].name] != "words"]
        for key in [*combinations(usable, 1), *doubles]:
            # An item seldom adds more than this, and trying them all takes time.
            if (signs := self._key_signs(key)) < _ENOUGH - 3:
                continue
            found = [(signs + self._item_signs(key, it), it) for it in items]
            for total, item in sorted(found, key=lambda it: -it[0])[:3]:
                if total >= _ENOUGH:
                    owners, parts = ([column.name for column in it] for it in (key, item))
                    yield total, {"as_": "pairs", "object": owners, "attribute": parts}

    def _key_signs(self, key: Key) -> float:
        """How much these repeated values look like things of their own, and not like properties."""
        column, size, kind = key[0], len(key[0].values), self.kinds[key[0].name]
        titled = bool(OWNER.fullmatch(column.name)) + bool(NAME.fullmatch(column.name))
        before = (it for it in self.free if it.place < column.place and it is not self.names)
        first = all(self.kinds[it.name] == "moments" for it in before)
        untitled = size <= 0.8 * self.height and (first or (kind != "words" and size > 6))
        if size == self.height or not (titled or untitled):
            return 0
        objects = _distinct(*key)
        grouped = _runs(_joined(key)) <= 1.1 * objects and self.height - objects > 2 + (objects > 4)
        if key[1:] and not max(len(it.values) for it in key) < objects <= 0.7 * self.height:
            return 0
        if kind == "whole" and not titled and not self._are_ids(column, first, grouped):
            return 0
        signs = {
            "the header names someone, or an order": 4 * titled,
            "only dates and the row's number come before": 2 * first,
            "the rows of each stand together": 3 * grouped,
            "the values are ids": 2 * (kind == "ids" or (kind == "whole" and size > 4)),
            "there are more than a property has": (size > 6) + 2 * (size > MANY_VALUES),
            "the rows have dates": bool(self.of("moments")) * 0.5,
            "a log has few columns": -min(7, max(0, len(self.free) - 4)),
            "a log has few measures": -min(2, len(self.of("fractions"))),
            "most values come only once": -4 * (objects > 0.8 * self.height),
            "one column is likelier than two": -0.25 * (len(key) - 1),
        }
        return sum(signs.values())

    def _are_ids(self, column: Column, first: bool, grouped: bool) -> bool:
        """Numbers that are ids count from 1 or are long, and they are not round as amounts are."""
        least, size = _least(column), len(column.values)
        if all((whole(it) or 0) % 10 == 0 for it in column.values[:50]):
            return False
        if grouped:
            return least > 99 or (first and least < 2)
        counting = first and least < 2 and max(whole(it) or 0 for it in column.values) <= size
        return 6 < size <= self.height / 2 and (least > 999 or counting)

    def _item_signs(self, key: Key, item: Key) -> float:
        """How much these values look like what the key's objects get, one with each row."""
        column, objects, size = item[0], _distinct(*key), _distinct(*item)
        titled = any(THING.fullmatch(it.name) for it in item)
        if self.kinds[column.name] == "whole" and not titled:
            # Numbers are mostly measures, unless they come right after ids and have no name.
            beside = column.place == key[-1].place + 1 and self.kinds[key[0].name] != "words"
            if not beside or (self.table.header and _least(column) < 1000):
                return -inf
        # A column that the key determines, as a user does a team, describes the object.
        if any(_distinct(*key, it) == objects for it in item):
            return -inf
        if item[1:] and size == max(map(_distinct, item)):
            return -inf
        pairs = _distinct(*key, *item)
        possible = prod(len(it.values) for it in (*key, *item))
        # So many rows would meet by chance, unless all combinations are meant to occur.
        chance = comb(self.height, 2) / possible * (pairs == self.height < 0.9 * possible)
        balanced = pairs >= 0.9 * objects * size and self.height > 16 and not self.height % pairs
        melted = bool(self.flag) and len(self.free) == 3 and pairs == self.height
        # A table that is sorted by a property falls into groups, in which the others recur.
        groups = objects <= MANY_VALUES and not NAME.fullmatch(key[0].name)
        recurring = pairs < self.height and all(len(it.values) < 5 for it in item)
        signs = {
            "the header names a thing": 2 * titled,
            "a thing has more values than a state": -2 * (size < 5 and not titled and objects > 20),
            "objects share things": -3 * (pairs == size),
            "many objects get many things": 2.5 * (min(size, objects) > 6 and len(item) == 1),
            "chance would repeat a pair, and none is": min(4, 0.55 * chance),
            "an object seldom gets a thing twice": -5 * (1 - pairs / self.height) ** 2,
            "properties recur within groups": -3 * (groups and recurring),
            "in an experiment, each has every one": -6 * (balanced and not melted),
            "in a cross table's long form, each has every one once": 3 * (balanced and melted),
            "one column is likelier than two": -0.1 * (len(item) - 1),
        }
        return sum(signs.values())


def contents(columns: list[Column], notation: Notation) -> list[Choice]:
    """The choices for columns whose default scale may be wrong."""
    ticked = sum(len(column.values) <= 2 and "?" in column.values for column in columns)
    if notation.missing is None and ticked > max(1, len(columns) / 2):
        # Weka's baskets have a t for each item that was bought, and a ? for the others.
        return [{"missing": ["?"]}]
    letters = [it for it in columns if len(it.values) < 6 and are_initials(notation.known(it))]
    both = {value.lower() for column in letters for value in column.values} >= INITIALS
    if both and len(letters) > max(1, len(columns) / 2):
        return [{"scale": ["*=boolean"]}, {"scale": [f"{it.name}=nominal" for it in letters]}]
    codes = [column.name for column in columns if may_be_codes(column, notation)]
    # A table has few columns of codes, but may have many of like amounts.
    if 0 < len(codes) < 4:
        scales = ([f"{name}={kind}" for name in codes] for kind in ("nominal", "bins"))
        return [{"drop": codes}, *({"scale": it} for it in scales)]
    found = {column.name: list_separator(column.values, len(columns) == 1) for column in columns}
    lists = {name: mark for name, (mark, sure) in found.items() if mark and not sure}
    split = [f"{name}={mark}" for name, mark in lists.items()]
    return [{"split": split}, {"scale": [f"{name}=nominal" for name in lists]}] if lists else []
