"""Object-attribute pairs: two columns, a log with a row for each grant, or a query's rows."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from fcagraph.core.names import clean
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, cell_text
from fcagraph.formats.limits import MAX_CELLS, MAX_ROWS, check_limit, check_names_size
from fcagraph.formats.options import Options, many_columns, one_column
from fcagraph.formats.outline import Table, require_columns
from fcagraph.formats.record import Record, Report, from_lists, listed, quoted
from fcagraph.formats.scaling import list_separator, part_counts, split_cell, split_settings
from fcagraph.scaling.values import UNKNOWN, are_marks, is_number


def is_pairs(table: Table, options: Options) -> bool:
    """Two columns, of which the first repeats or which have no header, and neither is marks."""
    if len(table.columns) != 2 or table.corner or options.id_column or options.scale:
        return False
    if options.columns or options.drop or options.negate:
        return False
    first, second = table.columns.values()
    if first.levels or second.levels:
        return False
    if are_marks(value for value in second.values if value.lower() not in UNKNOWN):
        return False
    if any(is_number(value) and not value.isdecimal() for value in first.values[:20]):
        return False
    repeats = len(first.values) < table.length
    return not table.header or (repeats and not are_marks(first.values))


def read_pairs(table: Table, options: Options, report: Report) -> Record:
    options.refuse("pairs", "id_column", "columns", "scale", "negate")
    owner, names = _columns(table, options)
    objects = table.columns[owner]
    for name in (owner, *names):
        table.columns[name].require_known()
    if "" in objects.values:
        raise objects.fault("", f"Column {quoted(owner)} is blank, so this pair has no object.")
    parts = {name: table.columns[name] for name in names}
    splits = options.like.get("split", {}) | split_settings(options, table.columns)
    splits = {name: mark for name, mark in splits.items() if name in parts}
    spellings = options.setting("missing")
    missing = {"", *(clean(spelling).lower() for spelling in spellings or ())}
    for name, column in parts.items():
        if name not in splits and not options.like and list_separator(column):
            report.notice(f"Cells look like lists in {quoted(name)}. --split COLUMN parts them.")

    if splits:
        # The parts of a row's cells multiply. All of them may be distinct attributes.
        sizes = math.prod(part_counts(parts[name], mark) for name, mark in splits.items())
        check_limit(int(min(np.sum(sizes), 1e18)), MAX_CELLS, "crosses")
        check_limit(int(np.max(sizes, initial=0)), MAX_ROWS, "attributes from one row")

    # Each column narrows what the attribute is: `db` and `read` make the one grant `db:read`.
    rows: Any = np.arange(table.length)
    codes: Any = np.zeros(table.length, np.int64)
    labels: list[tuple[str, ...]] = [()]
    lengths = np.zeros(1, np.int64)
    for name, column in parts.items():
        numbers: dict[str, int] = {}
        lists = [
            [
                numbers.setdefault(part, len(numbers))
                for part in split_cell(value, splits.get(name))
                if part.lower() not in missing
            ]
            or [numbers.setdefault("", len(numbers))]
            for value in column.values
        ]
        some, found = Column(name, column.values, column.codes[rows], rows).spread(lists)
        distinct, codes = np.unique(codes[some] * len(numbers) + found, return_inverse=True)
        rows, words = rows[some], list(numbers)
        before, last = np.divmod(distinct, len(words) or 1)
        lengths = lengths[before] + np.fromiter(map(len, words), np.int64)[last]
        check_names_size(len(lengths), int(lengths.sum()))
        labels = [(*labels[n // len(words)], words[n % len(words)]) for n in distinct.tolist()]
    present = np.array([any(label) for label in labels], bool)
    attributes = [_joined(label) for label in labels if any(label)]
    crosses = present[codes]
    columns = (np.cumsum(present) - 1)[codes[crosses]]

    report.lookalikes(objects.values)
    report.lookalikes(attributes)
    report.shape = "object-attribute pairs"
    report.details.append(f"objects from {quoted(owner)}, attributes from {listed(names)}")
    if others := [name for name in table.columns if name != owner and name not in parts]:
        report.details.append(f"without {listed(others)}")
    if table.header and options.setting("header") is None and not options.object:
        report.notice(
            f"The first row, {listed(table.columns)}, was taken as a header. "
            "If it is a pair, use --no-header."
        )
    if options.shape is None:
        report.details.append("--as table makes each row an object")
    reading = {
        "shape": "pairs",
        "named": True,
        "header": table.header,
        "columns": list(table.columns),
        "object": owner,
        "attribute": names,
        "split": splits,
        "short_rows": True,
    } | ({} if spellings is None else {"missing": spellings})
    return Record(objects.values, attributes, objects.codes[rows[crosses]], columns, reading)


def _joined(parts: tuple[str, ...]) -> str:
    """Quotes keep `a:b` with `c` apart from `a` with `b:c`."""
    if len(parts) == 1:
        return parts[0]
    return ":".join(
        json.dumps(part, ensure_ascii=False) if ":" in part or '"' in part else part
        for part in parts
    )


def _columns(table: Table, options: Options) -> tuple[str, list[str]]:
    """The column of the objects, and those of the attributes."""
    names = list(table.columns)
    owner = one_column(options.object, names) if options.object else options.like.get("object")
    parts = many_columns(options.attribute, names) or options.like.get("attribute", [])
    require_columns(table, [name for name in (owner, *parts) if name], Options())
    dropped = many_columns(options.drop, names)
    free = [name for name in names if name != owner and name not in (*parts, *dropped)]
    if owner is None and len(free) == (1 if parts else 2):
        owner = free.pop(0)
    if owner is not None and not parts and len(free) == 1:
        parts = free
    if owner is None or not parts or owner in parts:
        raise InputError(
            f"Pairs need two different columns, and it has {listed(names, 12)}. "
            "Choose with --object COLUMN --attribute COLUMN."
        )
    return owner, parts


def from_pairs(pairs: Iterable[Any], shape: str = "pairs") -> Record:
    """Pairs of Python values. An attribute may be None, for none, or a list, for several."""
    numbers: dict[str, int] = {}
    lists: dict[str, list[int]] = {}
    for count, pair in enumerate(pairs, 1):
        try:
            owner, value = [pair] if isinstance(pair, str | bytes) else list(pair)
        except (TypeError, ValueError):
            raise InputError(
                f"Row {count:,} is {quoted(pair)}, not an object and an attribute."
            ) from None
        if not (name := _scalar(owner, count)):
            raise InputError(f"Row {count:,} has no object name. Leave such rows out.")
        row = lists.setdefault(name, [])
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
            value = [value]
        # Sets are sorted, so that the order of the attributes is the same in every run.
        for item in sorted(value, key=str) if isinstance(value, set | frozenset) else value:
            if text := _scalar(item, count):
                row.append(numbers.setdefault(text, len(numbers)))
    return from_lists(list(lists), list(numbers), list(lists.values()), shape)


def _scalar(value: Any, count: int) -> str:
    if type(value) is str:
        return value
    if isinstance(value, Mapping | list | set | frozenset | bytes):
        raise InputError(
            f"Row {count:,} holds a {type(value).__name__} where a name should be. "
            "Give text or a number, such as a node's property."
        )
    return cell_text(value)
