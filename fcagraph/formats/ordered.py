"""Scales that need an order: ordinal, interordinal and bins, on numbers, dates or ranked words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from fcagraph.errors import InputError
from fcagraph.formats.grid import Column
from fcagraph.formats.options import Options
from fcagraph.formats.record import listed, quoted
from fcagraph.scaling.values import (
    DATE_FORMATS,
    date_formats,
    date_value,
    decimal_marks,
    is_number,
    number_label,
    number_value,
    plain_number,
)

Scale = dict[str, Any]


@dataclass
class Notation:
    """How one file writes its numbers and dates, where a column alone leaves it open."""

    options: Options
    columns: Sequence[Column]

    @cached_property
    def evident_decimal(self) -> str | None:
        """The decimal mark of the file's other numbers, if they agree."""
        marks = {
            found[0]
            for column in self.columns
            for value in column.values[:100]
            if ("," in value or "." in value) and len(found := decimal_marks([value])) == 1
        }
        return marks.pop() if len(marks) == 1 else None

    def decimal(self, marks: list[str], values: Sequence[str], scale: Scale) -> str | None:
        """One of these decimal marks; None for 1,234 with nothing to tell what it means."""
        if self.options.decimal or len(marks) == 1:
            return self.options.decimal or marks[0]
        earlier = scale.get("decimal") or self.options.like.get("decimal")
        commas = any("," in value for value in values)
        return self.evident_decimal or earlier or (None if commas else ".")


def order_type(values: Sequence[str], options: Options) -> str | None:
    """Whether these values are all numbers, all dates, or neither."""
    pattern = options.setting("date_format")
    if pattern and all(date_value(value, pattern) for value in values):
        return "date"
    if decimal_marks(values, units=True):
        return "number"
    return "date" if date_formats(values) else None


def sort_keys(column: Column, values: list[str], scale: Scale, notation: Notation) -> list[Any]:
    """What to compare each value by. Notes in `scale` how the values are written."""
    name = quoted(column.name)
    if scale["type"] == "number":
        marks = decimal_marks(values, units=True) or [notation.evident_decimal or "."]
        decimal = notation.decimal(marks, values, scale)
        if decimal is None:
            odd = next(value for value in values if "," in value)
            raise column.fault(
                odd,
                f"In column {name}, the comma of {quoted(odd)} may mark decimals or thousands. "
                "Name the decimal mark with --decimal , or --decimal .",
            )
        if any("," in value or "." in value for value in values):
            scale["decimal"] = decimal
        plain = [plain_number(value, decimal, units=True) for value in values]
        keys: list[Any] = [text and number_value(text) for text in plain]
        expected = "a number"
    elif scale["type"] == "date":
        scale["format"] = pattern = _date_format(column, values, scale, notation.options)
        keys = [date_value(value, pattern) for value in values]
        expected = "a date like the others"
    else:
        ranks = {level.casefold(): rank for rank, level in enumerate(scale["edges"])}
        # The categories of a frame may differ in letter case alone.
        exact = {level: rank for rank, level in enumerate(scale["edges"])}
        keys = [exact.get(value, ranks.get(value.casefold())) for value in values]
        expected = f"one of {listed(scale['edges'])}"
    if None in keys:
        odd = values[keys.index(None)]
        raise column.fault(
            odd,
            f"In column {name}, {quoted(odd)} is not {expected}. Mend it, name it with "
            "--missing, or choose another --scale.",
        )
    return keys


def _date_format(column: Column, values: list[str], scale: Scale, options: Options) -> str:
    given = options.setting("date_format")
    for pattern in filter(None, (given, scale.get("format"))):
        if all(date_value(value, pattern) for value in values):
            return str(pattern)
    found = date_formats(values) or date_formats(values[:1])[:1]
    if len(found) > 1:
        odd = next(v for v in values if date_value(v, found[0]) != date_value(v, found[1]))
        raise column.fault(
            odd,
            f"In column {quoted(column.name)}, {quoted(odd)} may have its day or its month "
            f"first. Use --date-format '{found[0]}' or --date-format '{found[1]}'.",
        )
    return found[0] if found else given or DATE_FORMATS[0]


def new_scale(column: Column, values: list[str], setting: str, notation: Notation) -> Scale:
    """The scale for a setting such as `ordinal`, `bins:5` or `bins:18,65`, with its edges fixed."""
    kind, _, argument = setting.partition(":")
    parts = [part.strip() for part in argument.split(",") if part.strip()]
    # Without a list of levels a sample will do, since `sort_keys` meets every value.
    sample = values if parts else values[:200]
    scale: Scale = {"kind": kind, "type": order_type(sample, notation.options)}
    if parts and not values:
        scale["type"] = order_type(parts, notation.options)
    if scale["type"] is None:
        if parts and kind != "bins" and not all(map(is_number, parts)):
            return scale | {"type": "word", "edges": list(dict.fromkeys(parts))}
        # Mostly numbers or dates: `sort_keys` names the value that is not.
        types = [order_type([value], notation.options) for value in values[:50]]
        scale["type"] = max(types, key=types.count)
    if scale["type"] is None:
        raise InputError(
            f"Column {quoted(column.name)} holds words, such as {quoted(values[0])}, which have "
            "no order. Give one, as in --scale 'size=ordinal:small,medium,large'."
        )
    keys = sort_keys(column, values, scale, notation)
    if kind == "bins" and (not argument or argument.isdecimal()):
        if len(argument) > 4 or int(argument or 4) < 2:
            raise InputError(
                f"bins:N takes 2 to 9,999 bins. For one edge add a comma: bins:{argument},"
            )
        counts = dict(zip(column.values, column.counts(), strict=True))
        scale["edges"] = _quantiles(keys, [counts[value] for value in values], int(argument or 4))
    elif parts:
        scale["edges"] = sorted({_edge(part, scale["type"]) for part in parts})
    else:
        scale["edges"] = sorted(set(keys))
    return scale


def _edge(text: str, kind: str) -> Any:
    plain = plain_number(text, ".")
    edge = date_value(text, "iso") if kind == "date" else plain and number_value(plain)
    if edge is None:
        example = "a date like 2024-01-31" if kind == "date" else "a number like 2.5"
        raise InputError(f"The edge {quoted(text)} in --scale is not {example}.")
    return edge


def _quantiles(keys: list[Any], counts: list[int], bins: int) -> list[Any]:
    """Values that start bins of about equal size. Ties merge bins, so that none is empty."""
    ranked = sorted(zip(keys, counts, strict=True))
    totals = list(accumulate(count for _, count in ranked))
    if not ranked:
        return []
    edges = {ranked[bisect_right(totals, totals[-1] * n // bins)][0] for n in range(1, bins)}
    lowest = ranked[0][0]
    # If nearly all values are the lowest, the rest still differ from it.
    return sorted(edges - {lowest}) or [next((key for key, _ in ranked if key > lowest), lowest)]


def edge_labels(scale: Scale) -> list[str]:
    edges = scale["edges"]
    return [number_label(repr(edge)) for edge in edges] if scale["type"] == "number" else edges


def ordered_attributes(
    name: str, scale: Scale, keys: list[Any]
) -> tuple[list[str], list[Sequence[int]]]:
    """The scale's attributes, and those of each key."""
    labels, kind = edge_labels(scale), scale["kind"]
    edges = range(len(labels)) if scale["type"] == "word" else scale["edges"]
    if not labels:
        return [], [()] * len(keys)
    if kind == "bins":
        inner = (f"{low}<={name}<{high}" for low, high in pairwise(labels))
        names = [f"{name}<{labels[0]}", *inner, f"{name}>={labels[-1]}"]
        return names, [(bisect_right(edges, key),) for key in keys]
    at_least = [f"{name}>={label}" for label in labels]
    if kind == "ordinal":
        return at_least, [range(bisect_right(edges, key)) for key in keys]
    # With the upper bounds first, a key's attributes are one run.
    names = [f"{name}<={label}" for label in labels] + at_least
    return names, [
        range(bisect_left(edges, key), len(edges) + bisect_right(edges, key)) for key in keys
    ]
