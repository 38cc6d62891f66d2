"""Cross tables and many-valued tables: one row an object, each column scaled."""

import re
from collections import Counter

import numpy as np

from fcagraph.core.text import counted
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, check_crosses
from fcagraph.formats.naming import numbered
from fcagraph.formats.options import Options, find_column, many_columns, one_column
from fcagraph.formats.ordered import Notation, Scale
from fcagraph.formats.outline import Table, require_columns
from fcagraph.formats.record import Numbers, Record, Report, listed, quoted
from fcagraph.formats.scaling import MANY_VALUES, Scaler, scale_settings, split_settings
from fcagraph.scaling.values import MARKS, UNKNOWN, are_marks, fold, is_number

_NAME = re.compile(r"(.*[ _-])?(name|id)|objects?|title|label", re.IGNORECASE)
_ACTOR = re.compile(
    r"(user|customer|client|member|employee|account|login|principal|person|student|patient"
    r"|grantee|e-?mail( address)?|userprincipal|samaccount"
    r"|order|invoice|transaction|basket|session)[ _-]?(id|name|no|number)?|name|id",
    re.IGNORECASE,
)
_ITEM = re.compile(r"(item|product)[ _]?\d+", re.IGNORECASE)
_GUESSES = {
    "quartiles": "Cut into quartiles, having over 20 values: {}. --scale COLUMN=KIND overrides it.",
    "unique": "Left out, as mostly unique text: {}. --scale COLUMN=nominal keeps a column.",
    "two": "Yes and no are two attributes where some answers are missing: {}. "
    "--scale COLUMN=boolean gives one.",
    "unknown": "A cell such as ? or NA counts as a value in {}. --missing '?' gives it no cross.",
    "lists": "Cells look like lists in {}. --split COLUMN makes each part an attribute.",
    "case": "Values that differ only in letter case stay apart in {}.",
}


def read_table(table: Table, options: Options, report: Report) -> Record:
    options.refuse("a table", "object", "attribute")
    like = options.like
    earlier: dict[str, Scale] = like.get("scales", {})
    id_column = _id_column(table, options)
    needed = [name for name in earlier if name != id_column]
    chosen = _chosen(table, id_column, needed, options)
    columns = {name: table.columns[name] for name in chosen}
    if options.columns:
        needed = [name for name in needed if name in columns]
    require_columns(table, needed, options)
    if like and not table.header and len(table.columns) != len(like.get("columns", table.columns)):
        raise InputError(
            f"It has {counted(len(table.columns), 'column')} and no header, but the lattice was "
            f"read from {len(like['columns']):,}."
        )
    scaler = Scaler(options, Notation(options, list(columns.values())))
    scales = _scales(table, columns, scaler, report)

    attributes: list[str] = []
    rows: list[Numbers] = [np.empty(0, np.int32)]
    crosses = rows.copy()
    scaled = [(columns[name], *scaler.apply(columns[name], it)) for name, it in scales.items()]
    check_crosses([(column, lists) for column, _, lists in scaled])
    for column, names, lists in scaled:
        some_rows, some_crosses = column.spread(lists)
        rows.append(some_rows)
        crosses.append(some_crosses + len(attributes))
        attributes += names
    for guess, names in scaler.guesses.items():
        report.notice(_GUESSES[guess].format(listed(names)))
    objects, where = _objects(table, id_column, options, report)
    if not like and not options.as_:
        _notice_other_shapes(table, options, report)

    cross = all(scale["kind"] == "boolean" for scale in scales.values())
    report.shape = "a cross table" if cross else "a many-valued table"
    report.details.append(f"objects named by {where}" if where else "objects numbered from 1")
    report.scaling = "" if cross else _describe(scales)
    left_out = [name for name in table.columns if name != id_column and name not in scales]
    if dropped := [name for name in left_out if name not in columns]:
        report.details.append(f"without {listed(dropped)}")
    blank = {name for name in left_out if name in columns and not any(columns[name].values)}
    absent = [name for name in like.get("left_out", ()) if name not in table.columns]
    reading = {
        "shape": "cross" if options.shape == "cross" else "table",
        "named": where is not None,
        "header": table.header,
        "id_column": id_column,
        "columns": list(table.columns),
        "left_out": [name for name in left_out if name not in blank] + absent,
        "only": bool(options.columns or like.get("only")),
        "scales": scales,
        "short_rows": bool(options.as_ or like.get("short_rows")),
    }
    for name in ("negate", "missing", "decimal", "date_format"):
        if (value := options.setting(name)) is not None:
            reading[name] = value
    attributes = report.distinct("attribute", attributes)
    return Record(objects, attributes, np.concatenate(rows), np.concatenate(crosses), reading)


def _objects(
    table: Table, id_column: str | None, options: Options, report: Report
) -> tuple[list[str], str | None]:
    """The objects, and what names them: None if they are only numbered."""
    if id_column is not None:
        corner = table.corner and id_column == "column 1"
        where = "the first column" if corner else quoted(id_column)
        return report.distinct("object", table.columns[id_column].texts()), where
    if table.index is None or options.id_column or not options.like.get("named", True):
        return numbered(table.length), None
    return report.distinct("object", list(map(str, table.index))), "the index"


def _chosen(table: Table, id_column: str | None, needed: list[str], options: Options) -> list[str]:
    """The columns to scale."""
    names = list(table.columns)
    if options.columns:
        chosen = many_columns(options.columns, names)
    else:
        asked = {*scale_settings(options, names), *split_settings(options, table.columns)}
        unwanted = set(options.like.get("left_out", ()))
        if options.like.get("only"):
            unwanted |= set(names) - set(options.like.get("columns", ()))
        chosen = [name for name in names if name not in unwanted or name in asked]
    known = [*names, *needed, *options.like.get("left_out", ())]
    dropped = set(many_columns(options.drop, known))
    return [name for name in chosen if name != id_column and name not in dropped]


def _scales(
    table: Table, columns: dict[str, Column], scaler: Scaler, report: Report
) -> dict[str, Scale]:
    options = scaler.options
    earlier = options.like.get("scales", {})
    settings = scale_settings(options, list(table.columns))
    splits = split_settings(options, table.columns)
    if idle := [name for name in settings if name != "*" and name not in columns]:
        raise InputError(
            f"--scale names {listed(idle)}, which is dropped or names the objects. "
            "--id-column none numbers the objects instead."
        )
    for_all = settings.get("*")
    scales = {}
    for name, column in columns.items():
        setting = settings.get(name)
        scale: Scale | None
        if name in splits:
            scale = {"kind": "nominal", "type": "word", "split": splits[name]}
        elif name in earlier and not (setting or for_all or options.as_ == "cross"):
            scale = dict(earlier[name])
        else:
            asked = setting or ("boolean" if options.shape == "cross" else None)
            scale = scaler.choose(column, asked, for_all)
            if scale is None and options.columns:
                scaler.guesses["unique"].remove(name)
                scale = scaler.choose(column, "nominal", None)
        if scale is not None:
            scales[name] = scale
    scaler.guesses = {guess: names for guess, names in scaler.guesses.items() if names}
    others = [name for name, scale in scales.items() if scale["kind"] != "boolean"]
    if 2 * len(others) >= len(scales) and others:
        # In a cross table a blank column is an attribute of no object. Here it says nothing.
        settled = {*earlier, *settings, *others}
        if blank := [n for n in scales if not any(columns[n].values) and n not in settled]:
            report.notice(f"Left out, as blank: {listed(blank)}.")
            for name in blank:
                del scales[name]
    elif not options.like:
        for name in others:
            _notice_stray_mark(columns[name], report)
    if earlier and (new := [name for name in scales if name not in earlier]):
        report.notice(f"New columns, which --drop leaves out: {listed(new)}.")
    return scales


def _notice_stray_mark(column: Column, report: Report) -> None:
    """Among true/false columns, one odd cell is more likely a slip than a value."""
    counts = zip(column.values, column.counts(), strict=True)
    odd = {value: count for value, count in counts if fold(value) not in MARKS | UNKNOWN}
    if len(odd) == 1 and 3 * sum(odd.values()) <= len(column.codes):
        report.notice(
            f"Column {quoted(column.name)} holds {listed(odd)} among its marks, so each of its "
            "values is an attribute. If that is a slip, mend it or name it with --missing."
        )


def _id_column(table: Table, options: Options) -> str | None:
    """The column that names the objects."""
    names = list(table.columns)
    if options.id_column is not None:
        if options.id_column.lower() == "none" and options.id_column not in names:
            return None
        return one_column(options.id_column, names)
    if "id_column" in options.like:
        name: str | None = options.like["id_column"]
        if name is None and options.like.get("named") and table.corner:
            # An index named the objects, and a CSV file has it as its first column.
            return names[0]
        if name is not None and name not in names:
            if table.corner:
                return names[0]
            if name == "column 1" and names and names[0] not in options.like.get("columns", ()):
                return names[0]
            raise InputError(
                f"It lacks the column {quoted(name)}, which names the objects. "
                f"It has {listed(names)}. Restore it, or choose another with --id-column."
            )
        return name
    if len(names) < 2:
        return names[0] if table.corner else None
    # A column that the user scales, splits or drops is not the one with the names.
    taken = {*scale_settings(options, names), *many_columns(options.drop, names)}
    taken |= {find_column(entry.partition("=")[0], names) or "" for entry in options.split}
    # Nor are ordered categories, unless they are the index.
    taken |= {name for name in names[table.corner :] if table.columns[name].levels}
    first = table.columns[names[0]]
    if table.corner and names[0] not in taken and any(first.values):
        return names[0]
    if names[0].lower() in ("id", "name") and len(first.values) == table.length:
        return None if names[0] in taken else names[0]
    worded = {name for name in names if not are_marks(table.columns[name].values)}
    for name in names:
        column = table.columns[name]
        lone, labelled = len(worded) == 1, bool(_NAME.fullmatch(name))
        likely = column is first or lone or labelled or _ACTOR.fullmatch(name)
        if name in taken or name not in worded or not likely:
            continue
        share = sum(map(bool, column.values)) / max(table.length, 1)
        sample = column.values[:100]
        numbers = all(is_number(value) for value in sample if value)
        serial = column is first and share == 1 and "".join(sample).isdecimal()
        if numbers and not labelled and not serial:
            continue
        if share >= 0.95 or (
            column is first and share > 0.5 and (labelled or (lone and not numbers))
        ):
            return name
    return None


def _notice_other_shapes(table: Table, options: Options, report: Report) -> None:
    """Say so if the header looks like data, or the rows like baskets or the events of a log."""
    names = list(table.columns)
    echoes = (name in column.values for name, column in table.columns.items() if name != "1")
    if table.header and options.header is None and not table.corner and any(echoes):
        report.notice(
            "A column's name is also one of its values. If row 1 is data, use --no-header."
        )
    items = [column for name, column in table.columns.items() if _ITEM.fullmatch(name)]
    if len(items) >= max(2, len(names) - 1) and not any(map(_is_coded, items)):
        report.notice("If each row is a basket of items, use --as baskets --header.")
    if not table.header or not 2 < len(names) <= 12:
        return
    for name in names[:3]:
        column = table.columns[name]
        many = name == names[0] and len(column.values) > MANY_VALUES
        many = many and not is_number(column.values[-1])
        actor = _ACTOR.fullmatch(name) and not are_marks(column.values)
        if len(column.values) < 0.9 * table.length and (many or actor):
            report.notice(
                f"{quoted(name)} repeats, as in a log, yet each row became an object. To gather "
                f"the rows of each, use --as pairs --object {quoted(name)} --attribute COLUMN."
            )
            return


def _is_coded(column: Column) -> bool:
    """The items of a questionnaire hold marks or scores."""
    return are_marks(column.values) or all(is_number(v) for v in column.values if v)


def _describe(scales: dict[str, Scale]) -> str:
    labels = {"boolean": "true/false", "bins": "in bins"}
    kinds = Counter(
        "split" if "split" in scale else labels.get(scale["kind"], scale["kind"])
        for scale in scales.values()
    )
    return f"Columns: {', '.join(f'{count:,} {kind}' for kind, count in kinds.most_common())}."
