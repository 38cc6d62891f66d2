"""Choosing a column's scale: the one that an option names, or the one that its values call for."""

import csv
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, filterfalse
from typing import Any, NamedTuple

from msgspec.structs import replace

from fcagraph.core.quoting import quoted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.scaling import scales
from fcagraph.scaling import values as cells
from fcagraph.scaling.scales import (
    Bins,
    Boolean,
    Interordinal,
    Nominal,
    Nonzero,
    Notation,
    Ordinal,
    Scale,
    Values,
)

ORDERED: dict[str, type[Ordinal | Interordinal | Bins]] = {
    "ordinal": Ordinal,
    "interordinal": Interordinal,
    "bins": Bins,
}
KINDS = ("nominal", "boolean", "nonzero", *ORDERED)
QUANTILES = {"quartiles": "4", "quintiles": "5", "deciles": "10"}
# Past this many distinct values, numbers and dates become quartiles.
MANY_VALUES = 20
# From this many rows on, a text that differs in every row is a label and not a property.
_LABELS = 6


def default_scale(column: Values, notation: Notation, named: bool) -> Scale | None:
    """The scale that docs/scaling.md gives such a column. None leaves the column out.

    `named` is whether another column names the objects.
    """
    values = notation.known(column)
    if column.levels:
        return named_scale(column, "ordinal", notation)
    if cells.Listed in map(type, values[:300]):
        return Nominal("word", split=";", absent=True)
    if _holds_marks(column, notation):
        scale = _boolean(values)
        # Beside a written no, a missing answer must not count as one.
        unanswered = scale.blank == "missing" and len(values) < len(column.values)
        return _nominal(column, notation) if unanswered else scale
    if len(values) > MANY_VALUES and not are_codes(column):
        sample = values[:: max(1, len(values) // 200)]
        numbers = sum(cells.is_number(value, True) for value in sample) >= 0.9 * len(sample)
        if numbers or _order_type(sample, notation):
            return named_scale(column, "bins", notation)
    if (found := list_separator(values)).sure:
        return Nominal("word", split=found.mark, absent=True)
    if len(values) >= _LABELS:
        counts = column.counts()
        filled = sum(count for value, count in zip(column.values, counts, strict=True) if value)
        labels = named and len(values) == sum(counts) and not _order_type(values[:200], notation)
        if labels or (len(values) > MANY_VALUES and 2 * len(values) > filled):
            return None
    return _nominal(column, notation)


def named_scale(column: Values, setting: str, notation: Notation) -> Scale:
    """The scale for a setting such as `nominal`, `bins:5` or `bins:18,65`, with its edges fixed."""
    kind, _, argument = setting.partition(":")
    values, shares = notation.known(column), _equal_shares(kind, argument)
    parts = [] if shares else _parts(argument)
    if kind == "nominal":
        return _nominal(column, notation)
    if kind not in ORDERED:
        return _boolean(values) if kind == "boolean" else Nonzero()
    if column.levels and kind != "bins" and not parts:
        levels = (level for level in column.levels if level.lower() not in notation.blank)
        return ORDERED[kind]("word", tuple(levels))
    order: Any = _order_type(values if parts else values[:200], notation)
    order = order if values or not parts else _order_type(parts, notation)
    if not order and parts and kind != "bins" and not all(map(cells.is_number, parts)):
        return ORDERED[kind]("word", tuple(dict.fromkeys(parts)))
    # If most values are numbers or dates, the scale will name the first that is not.
    order = order or Counter(_order_type([it], notation) for it in values[:50]).most_common()[0][0]
    if not order:
        raise InputError(
            f"Column {quoted(column.name)} holds words, which have no order. Give one, as in "
            f"{option('scale', 'size=ordinal:small,medium,large')}."
        )
    scale = ORDERED[kind](order, ())
    if order == "date":
        scale = replace(scale, format=scales.date_format(column, notation))
    elif any("," in value or "." in value for value in values):
        scale = replace(scale, decimal=notation.decimal_of(values, True, None))
    if shares:
        edges = _quantiles(column, scale.keys(column, notation), shares, kind)
    else:
        edges = {_edge(part, order) for part in parts} or set(scale.keys(column, notation).values())
    return ORDERED[kind](order, tuple(sorted(edges)), scale.format, scale.decimal)


def suits(column: Values, setting: str, notation: Notation) -> bool:
    """Whether a scale that was asked for all columns can apply to this one."""
    kind, _, argument = setting.partition(":")
    values, marks = notation.known(column), _holds_marks(column, notation)
    levels = [] if _equal_shares(kind, argument) else _parts(argument)
    if kind in ("nominal", "boolean"):
        return marks or kind == "nominal" or cells.are_initials(values)
    if column.levels and kind in ("ordinal", "interordinal") and not levels:
        return True
    order = _order_type(values, notation)
    if kind == "nonzero" or marks:
        return kind == "nonzero" and order == "number"
    if not levels:
        return order is not None
    if order:
        return order == _order_type(levels, notation)
    return set(map(str.casefold, values)) <= set(map(str.casefold, levels))


def with_spellings(scale: Scale, values: list[str]) -> Scale:
    """A nominal scale of marks keeps the spellings of the first yes and no that it meets."""
    if not isinstance(scale, Nominal) or scale.type != "mark":
        return scale
    seen = sorted(set(map(cells.fold, values)), key=lambda it: (len(it), it))
    yes, no = (next((it for it in seen if it in side), None) for side in (cells.TRUE, cells.FALSE))
    return replace(scale, yes=scale.yes or yes, no=scale.no or no)


def _digits(values: list[str]) -> list[str]:
    """The whole numbers among these values, also where a program wrote all as 7.0 or 7E+00."""
    digits = list(filter(str.isdecimal, values))
    if digits or None in map(cells.whole, filter(None, values)):
        return digits
    return [str(cells.whole(value)) for value in values if value]


def are_codes(column: Values) -> bool:
    """Whether the digits surely label things and measure nothing.

    That is so if the header says so, if one has a leading zero, if they count the rows, or if they
    are all equally long and too long for an everyday amount.
    """
    digits = _digits(column.values)
    if 2 * len(digits) <= len(column.values):
        return False
    leading_zero = min(set(digits) - {"0"}, default="1") < "1"
    if cells.CODE.fullmatch(column.name) or leading_zero or _equal_length(digits) >= 8:
        return True
    # Numbers that count the rows are all different, and leave no gap.
    numbers = [int(value[:20]) for value in digits] if max(column.counts()) == 1 else [0]
    return min(numbers) > 0 and max(numbers) - min(numbers) == len(numbers) - 1


def may_be_codes(column: Values, notation: Notation) -> bool:
    """Whether many whole numbers may be ids or postcodes as well as amounts.

    Codes have one length and lie close, recur or come with odd cells. Or a few have a letter.
    """
    values = notation.known(column) if len(column.values) > MANY_VALUES else []
    digits = list(filter(str.isdecimal, values))
    if len(digits) <= max(MANY_VALUES, 0.8 * len(values)):
        return False
    odd = [it for it in filterfalse(str.isdecimal, values) if not cells.is_number(it, True)]
    close = int(max(digits)[:9]) < 1.3 * int(min(digits)[:9])
    recurring = sum(column.counts()) > 1.5 * len(values)
    likely = _equal_length(digits) >= (4 if odd else 5) and (odd or close or recurring)
    lettered = any(re.fullmatch(r"[A-Za-z]{1,2}\d+|\d+-?[A-Za-z]", value) for value in odd)
    return bool(likely or lettered) and not are_codes(column)


class Separator(NamedTuple):
    """What may separate the parts of some cells, and whether they surely are lists."""

    mark: str = ""
    sure: bool = False


def list_separator(values: Sequence[str], words: bool = False) -> Separator:
    """Distinct cells are lists if the parts of one recur in others.

    Spaces may separate ids and letters, and other words only if `words` allows it.
    """
    if cells.Listed in map(type, values[:300]):
        return Separator(";", True)
    values = [value[:2000] for value in values[:300] if value and value not in cells.ABSENT]
    if values and all(value[0] + value[-1] in ("[]", "{}") for value in values):
        return Separator() if ":" in "".join(values) else Separator(cells.BRACKETS, True)
    text = "\n".join(values)
    # A comma may belong to a number, as in 1,5 or in `over $50,000`, but not in 17,2040,9.
    only_digits = re.fullmatch(r"[\d,\n]+", text.replace(", ", ","))
    grouped = [re.search(r"\d,\d{3}\b", value) for value in values if "," in value]
    thousands = all(grouped) if only_digits else any(grouped)
    for mark in filter(text.__contains__, ";|, "):
        prose = mark == " " and not re.fullmatch(r"(([A-Za-z]?\d+|[A-Za-z]\b)\s*)++", text)
        in_numbers = mark == "," and (thousands or all(map(cells.is_number, values)))
        if in_numbers or (prose and not words):
            continue
        lists = [cells.split_cell(value, mark) for value in values]
        uses = Counter(part for parts in lists for part in parts)
        sizes = set(map(len, lists))
        ragged = max(sizes) > 2 and len(sizes) > 1
        if ragged and only_digits:
            return Separator(mark, True)
        several = sum(len(parts) > 1 for parts in lists)
        shared = sum(count for count in uses.values() if count > 1) / max(uses.total(), 1)
        if 5 * several < len(lists) or shared <= (0.4 if len(lists) > MANY_VALUES else 0):
            continue
        # Commas also stand in names, places and answers, whose parts keep their positions.
        places = {(part, place) for parts in lists for place, part in enumerate(parts)}
        moving = shared >= (0.9 if prose else 0.4) and len(places) >= 1.2 * len(uses)
        # The words of a few phrases, such as `good` and `very good`, move as well.
        phrases = prose and not ragged and len(lists) <= MANY_VALUES
        if mark in ";|" or (moving and not phrases):
            return Separator(mark, not prose)
        if ragged and not prose and len(text.split()) <= 3 * uses.total():
            return Separator(mark)
    return Separator()


def wandering(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Of the values that recur, how many come in several places, and how many keep to one."""
    places = Counter(filter(None, (cell for _, cell in set(chain(*map(enumerate, rows))))))
    uses = Counter(chain(*(row for row in rows if len(row) > 1)))
    stayed = sum(count == 1 < uses[cell] for cell, count in places.items())
    return sum(count > 1 for count in places.values()), stayed


def _equal_length(digits: list[str]) -> int:
    """The length of these numbers if they all have one, and are not round as amounts are."""
    alike = len(set(map(len, digits))) == 1
    return len(digits[0]) if alike and 2 * sum(it[-1] == "0" for it in digits) <= len(digits) else 0


def _holds_marks(column: Values, notation: Notation) -> bool:
    values = notation.known(column)
    return cells.are_marks(values) and (bool(values) or not notation.known(column, words=True))


def _boolean(values: list[str]) -> Boolean:
    # Where nobody wrote "no", a blank cell says it.
    written_no = (cells.FALSE - {".", "-"}) | {"f"}
    return Boolean("false" if written_no.isdisjoint(map(cells.fold, values)) else "missing")


def _nominal(column: Values, notation: Notation) -> Scale:
    values = notation.known(column)
    if values and cells.are_marks(values):
        return with_spellings(Nominal("mark"), values)
    if labels := scales.number_labels(values, notation):
        # 1.1 and 1.10 in one column are versions or sections, and must stay apart.
        fractions = [label for label in labels.values() if "." in label]
        if len(set(fractions)) == len(fractions):
            return Nominal("number")
    # Among codes of two capitals, NA is Namibia or North America.
    codes = bool(values) and all(len(value) == 2 and value.isupper() for value in values)
    return Nominal("word", absent=not codes)


def _order_type(values: Sequence[str], notation: Notation) -> str | None:
    """Whether these values are all numbers, all dates, or neither."""
    if (pattern := notation.date_format) and all(cells.date_value(it, pattern) for it in values):
        return "date"
    if cells.decimal_marks(values, units=True):
        return "number"
    return "date" if cells.date_formats(values) else None


def _parts(argument: str) -> list[str]:
    parts = next(csv.reader([" ".join(argument.splitlines())], skipinitialspace=True), [])
    return [part.strip() for part in parts if part.strip()]


def _edge(text: str, order: str) -> Any:
    plain = cells.plain_number(text, ".")
    edge = cells.date_value(text, "iso") if order == "date" else plain and cells.number_value(plain)
    if edge is None:
        example = "a date like 2024-01-31" if order == "date" else "a number like 2.5"
        raise InputError(f"The edge {quoted(text)} in {option('scale')} is not {example}.")
    return edge


def _equal_shares(kind: str, argument: str) -> str | None:
    """The number of equal parts that a setting asks for, if it asks for quantiles.

    >>> [_equal_shares("ordinal", it) for it in ("deciles", "8-quantiles", "8")]
    ['10', '8', None]
    """
    argument = argument.strip().lower()
    if kind == "bins" and (not argument or argument.isdecimal()):
        return argument or "4"
    named = re.fullmatch(r"(\d+)-quantiles", argument)
    return named[1] if named else QUANTILES.get(argument)


def _quantiles(column: Values, keys: dict[str, Any], count: str, kind: str) -> set[Any]:
    """Values that start parts of about equal size. Ties merge parts, so that none is empty."""
    if len(count) > 4 or (parts := int(count)) < 2:
        spelling = "bins:N takes 2 to 9,999 bins"
        spelling = spelling if kind == "bins" else "N-quantiles takes 2 to 9,999 parts"
        raise InputError(f"{spelling}. For one edge, write {kind}:{count}, instead.")
    counted = zip(column.values, column.counts(), strict=True)
    if not (ranked := sorted((keys[value], rows) for value, rows in counted if value in keys)):
        return set()
    if kind != "bins" and len(distinct := set(keys.values())) <= parts:
        return distinct
    totals, lowest = list(accumulate(rows for _, rows in ranked)), ranked[0][0]
    edges = {ranked[bisect_right(totals, totals[-1] * n // parts)][0] for n in range(1, parts)}
    # If nearly all values are the lowest, the rest still differ from it.
    above = edges - {lowest} or {next((key for key, _ in ranked if key > lowest), lowest)}
    # The lowest value starts no part, but it can be an upper bound.
    return above | edges if kind == "interordinal" else above
