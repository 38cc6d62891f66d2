"""From a table and a recipe to a record. Nothing is guessed here."""

import json
import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcagraph.core.quoting import listed, quoted
from fcagraph.core.text import counted
from fcagraph.core.wording import option
from fcagraph.formats.grid import Column, Grid, Table
from fcagraph.formats.limits import MAX_CELLS, MAX_ROWS, check_limit, check_names_size
from fcagraph.formats.naming import numbered
from fcagraph.formats.provenance import Provenance
from fcagraph.formats.recipe import LISTS, Recipe
from fcagraph.formats.record import Numbers, Record, Report, at
from fcagraph.scaling.scales import Nominal, Notation
from fcagraph.scaling.values import (
    BRACKETS,
    MARKS,
    TRUE,
    fold,
    is_nonzero,
    is_number,
    matching,
    split_cell,
)

_LABELS = {"boolean": "true/false", "bins": "in bins", "nonzero": "of quantities"}


def apply(table: Table, recipe: Recipe, report: Report) -> Record:
    read = _baskets if recipe.shape in LISTS else _pairs if recipe.shape == "pairs" else _table
    record = read(table, recipe, report)
    if unread := [name for name in recipe.unread if name in table.places]:
        report.details.append(f"without {listed(unread)}")
    return record


def _objects(table: Table, body: Grid, recipe: Recipe, report: Report) -> list[str]:
    """A name for each row."""
    if name := recipe.id_column:
        place = table.places.get(name, 0)
        first = place == 0 and name == "column 1" and (table.corner or recipe.shape in LISTS)
        report.details.append(f"objects named by {'the first column' if first else quoted(name)}")
        return report.distinct("object", Column.of(name, body.column(place), body, place).texts())
    if recipe.index and table.index is not None:
        report.details.append("objects named by the index")
        return report.distinct("object", list(map(str, table.index)))
    report.details.append("objects numbered from 1")
    return numbered(len(body))


def _provenance(recipe: Recipe) -> Provenance:
    return Provenance.of(recipe, bool(recipe.id_column or recipe.index))


def _part_counts(column: Column, separator: str) -> NDArray[np.float64]:
    """The parts of each row's cell, without splitting it. As floats, products cannot overflow."""
    mark = "," if separator == BRACKETS else separator
    return np.array([value.count(mark) + 1 for value in column.values], float)[column.codes]


def _table(table: Table, recipe: Recipe, report: Report) -> Record:
    notation, scaled, kinds = table.notation(recipe), [], Counter[str]()
    attributes: list[str] = []
    size = total = 0
    for name, scale in recipe.scales.items():
        column = table.columns[name].known()
        kind = type(scale).__name__.lower()
        if isinstance(scale, Nominal) and scale.split:
            check_limit(int(_part_counts(column, scale.split).sum()), MAX_CELLS, "crosses")
            kind = "split"
        kinds[_LABELS.get(kind, kind)] += 1
        forms, lists = scale.apply(column, notation)
        # Each attribute repeats the column's name, so their size is checked before they are made.
        size += sum(len(before) + len(name) + len(after) for before, after in forms)
        check_names_size(len(attributes) + len(forms), size)
        some = [lists.get(value, ()) for value in column.values]
        total += int(np.fromiter(map(len, some), np.int64).take(column.codes).sum())
        check_limit(total, MAX_CELLS, "crosses")
        scaled.append((column, some, len(attributes)))
        attributes += [f"{before}{name}{after}" for before, after in forms]
    rows: list[Numbers] = [np.empty(0, np.int32)]
    crosses = rows.copy()
    for column, some, offset in scaled:
        some_rows, some_crosses = column.spread(some)
        rows.append(some_rows)
        crosses.append(some_crosses + offset)
    report.shape = "a cross table"
    if set(kinds) - {"true/false"}:
        report.shape = "a many-valued table"
        report.scaling = f"Columns: {', '.join(f'{n:,} {it}' for it, n in kinds.most_common())}."
    objects = _objects(table, table.body, recipe, report)
    names = report.distinct("attribute", attributes)
    return Record(objects, names, np.hstack(rows), np.hstack(crosses), _provenance(recipe))


def _parts(
    column: Column, separator: str | None, recipe: Recipe
) -> tuple[list[str], list[list[int]]]:
    """The distinct parts of a column's cells, and the numbers of each value's parts."""
    missing, numbers = Notation(recipe.missing).blank, dict[str, int]()
    lists = []
    for value in column.values:
        parts = (it for it in split_cell(value, separator) if it.lower() not in missing)
        lists.append([numbers.setdefault(part, len(numbers)) for part in parts])
    return list(numbers), lists


def _baskets(table: Table, recipe: Recipe, report: Report) -> Record:
    body = table.body.keep(table.body.used > 0) if recipe.id_column else table.body
    unread = [table.places[it] for it in (recipe.id_column, *recipe.left_out) if it in table.places]
    rows, cells = body.cell_rows, body.cells
    if unread:
        read = ~np.isin(body.cell_columns, unread)
        rows, cells = rows[read], cells[read]
    # All the items are taken as one long column, so that each distinct one is looked at once.
    items = Column.of("", cells, body).known()
    if separator := next(iter(recipe.split.values()), None):
        check_limit(int(_part_counts(items, separator).sum()), MAX_CELLS, "crosses")
    names, crosses = items.values, items.codes
    if separator or recipe.missing or "" in names:
        names, lists = _parts(items, separator, recipe)
        places, crosses = items.spread(lists)
        rows = rows.take(places)
    if ".0" in (text := "".join(names)) and text.replace(".0", "").isdecimal():
        # pandas writes 5 as 5.0 in the columns that have a blank cell.
        names = [name.removesuffix(".0") for name in names]
    attributes = list(recipe.items) or names
    if not recipe.items and "".join(names).isdecimal():
        attributes = sorted(sorted(set(names)), key=len)
    numbers = {name: number for number, name in enumerate(attributes)}
    numbers |= {str(number): number for number in range(len(recipe.items))}
    if odd := [number for number, name in enumerate(names) if name not in numbers]:
        raise at(
            int(body.lines[rows[np.argmax(crosses == odd[0])]]),
            f"The item {quoted(names[odd[0]])} has no name, since the .items file names items 0 "
            f"to {len(attributes) - 1:,}. Add a line for it there.",
        )
    crosses = np.array([numbers[name] for name in names], np.int32).take(crosses)
    if recipe.item_names:
        attributes = report.distinct("item", [recipe.item_names.get(it, it) for it in attributes])
    report.lookalikes(attributes)
    fimi = recipe.shape == "fimi"
    report.shape = "FIMI, an object a line" if fimi else "baskets, an object a row"
    if empty := int((body.used == 0).sum()):
        report.notice(f"Took {counted(empty, 'empty line')} as objects without attributes.")
    objects = _objects(table, body, recipe, report)
    return Record(objects, attributes, rows, crosses, _provenance(recipe))


def _pairs(table: Table, recipe: Recipe, report: Report) -> Record:
    owners = [table.columns[name].known() for name in recipe.object_columns]
    parts = [table.columns[name].known() for name in recipe.attribute]
    if blank := next((column for column in owners if "" in column.values), None):
        raise blank.fault("", f"Column {quoted(blank.name)} is blank, so this pair has no object.")
    if splits := [(it, recipe.split[it.name]) for it in parts if it.name in recipe.split]:
        # The parts of a row's cells multiply, and all of them may be distinct attributes.
        sizes = math.prod(_part_counts(*it) for it in splits)
        check_limit(int(min(np.sum(sizes), 1e18)), MAX_CELLS, "crosses")
        check_limit(int(np.max(sizes, initial=0)), MAX_ROWS, "attributes from one row")
    objects, owner = owners[0].values, owners[0].codes
    if len(owners) > 1:
        keys, _, owner = _combined(owners, Recipe())
        objects = report.distinct("object", list(map(" ".join, keys)))
    labels, rows, codes = _combined(parts, recipe)
    present = np.array([any(label) for label in labels], bool)
    attributes, crosses = [_joined(label) for label in labels if any(label)], present[codes]
    for name, wanted in recipe.where.items():
        crosses &= _meets(table.columns[name].known(), wanted, Notation(recipe.missing))[rows]
    report.lookalikes(objects)
    report.lookalikes(attributes)
    report.shape = "object-attribute pairs"
    report.details.append(
        f"objects from {listed(recipe.object_columns)}, attributes from {listed(recipe.attribute)}"
    )
    for name, wanted in recipe.where.items():
        condition = f"is {quoted(wanted)}" if wanted else "is a yes or not 0"
        report.details.append(f"a cross only where {quoted(name)} {condition}")
    columns = (np.cumsum(present) - 1)[codes[crosses]]
    return Record(objects, attributes, owner[rows[crosses]], columns, Provenance.of(recipe))


def _meets(column: Column, wanted: str, notation: Notation) -> NDArray[np.bool_]:
    """Whether each row holds the wanted value. Without one, a yes or an amount other than 0."""
    if wanted:
        passing = matching(column.values, wanted)
    else:
        known = notation.known(column)
        if odd := [it for it in known if fold(it) not in MARKS and not is_number(it, True)]:
            advice = option("where", f"{column.name}=VALUE")
            raise column.fault(odd[0], f"{quoted(odd[0])} is no yes, no or amount. Use {advice}.")
        passing = {it for it in known if fold(it) in TRUE or is_nonzero(it)}
    return np.array([value in passing for value in column.values], bool)[column.codes]


def _combined(columns: list[Column], recipe: Recipe) -> tuple[list[tuple[str, ...]], Any, Any]:
    """The distinct combinations of the columns' parts, and each use's row and combination."""
    rows: Any = np.arange(len(columns[0].codes))
    codes: Any = np.zeros(len(rows), np.int64)
    labels: list[tuple[str, ...]] = [()]
    lengths = np.zeros(1, np.int64)
    for column in columns:
        words, lists = _parts(column, recipe.split.get(column.name), recipe)
        some, found = replace(column, codes=column.codes[rows]).spread(
            [it or [len(words)] for it in lists]
        )
        words.append("")
        distinct, codes = np.unique(codes[some] * len(words) + found, return_inverse=True)
        rows, (before, last) = rows[some], np.divmod(distinct, len(words))
        lengths = lengths[before] + np.fromiter(map(len, words), np.int64)[last]
        check_names_size(len(lengths), int(lengths.sum()))
        labels = [(*labels[n // len(words)], words[n % len(words)]) for n in distinct.tolist()]
    return labels, rows, codes


def _joined(parts: tuple[str, ...]) -> str:
    """`db` and `read` make `db:read`. Quotes keep `a:b` with `c` apart from `a` with `b:c`."""
    if len(parts) == 1:
        return parts[0]
    return ":".join(
        json.dumps(it, ensure_ascii=False) if ":" in it or '"' in it else it for it in parts
    )
