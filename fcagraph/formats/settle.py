"""Filling in a table's recipe: from the options, else an earlier recipe, else the defaults."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from fcagraph.core.names import clean, nearest
from fcagraph.core.quoting import listed, quoted
from fcagraph.core.text import counted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, Table
from fcagraph.formats.options import Options, column_setting, find_column, many_columns, one_column
from fcagraph.formats.recipe import LISTS, TABLES, Recipe
from fcagraph.formats.record import Report
from fcagraph.scaling import choice
from fcagraph.scaling.scales import Bins, Boolean, Nominal, Nonzero, Notation, Scale
from fcagraph.scaling.values import ABSENT, MARKS, UNKNOWN, fold, matching


def settle(table: Table, options: Options, report: Report) -> Recipe:
    recipe = options.draft
    present = set(map(str.lower, table.body.values if options.missing else ()))
    if idle := [it for it in options.missing or () if clean(it).lower() not in present]:
        report.notice(f"No whole cell holds {listed(idle)}, which {option('missing')} names.")
    for name in ("decimal", "date_format") if recipe.shape in (*LISTS, "pairs") else ():
        if getattr(options, name):
            report.notice(f"{option(name)} has no effect, since only a table's cells are scaled.")
    if recipe.shape in LISTS:
        return _baskets(table, options, recipe)
    recipe = replace(recipe, header=table.header, columns=tuple(table.names), item_names={})
    if recipe.shape == "pairs":
        return _pairs(table, options, recipe)
    return _table(table, options, recipe, report)


def scale_settings(options: Options, names: Sequence[str]) -> dict[str, str]:
    """The scale that the options give each column, or `*`."""
    settings = {}
    for entry in options.scale:
        column, setting = column_setting(entry, names)
        kind, colon, argument = setting.strip().partition(":")
        kind = "bins" if kind.lower() == "quartiles" else kind.lower()
        if kind not in choice.KINDS or (colon and kind not in choice.ORDERED):
            raise InputError(
                f"{option('scale')} takes COLUMN=KIND, not {quoted(entry)}. "
                f"The kinds are {', '.join(choice.KINDS)}."
            )
        if argument.strip().isalpha() and argument.strip().lower() not in choice.QUANTILES:
            for close in nearest(argument.lower(), list(choice.QUANTILES))[:1]:
                raise InputError(f"{quoted(argument)} is no scale. Did you mean {kind}:{close}?")
        settings[column] = kind + colon + argument
    return settings


def split_settings(
    options: Options, columns: Mapping[str, Column], every: bool = True
) -> dict[str, str]:
    """The separator that the options give each column. `every` counts those for all columns too."""
    settings: dict[str, str] = {}
    for entry in options.split:
        name, separator = _split_setting(entry, list(columns))
        marks, before = [separator] if separator else [";", "|", ","], len(settings)
        for column in [columns[name]] if name != "*" else columns.values() if every else ():
            found = [mark for mark in marks if any(mark in value for value in column.values)]
            if found or name != "*":
                settings[column.name] = (found or marks)[0]
        if every and before == len(settings) == 0 and not options.like.shape:
            raise InputError(f"{option('split', entry)} applies to no column. Leave it out.")
    return settings


def _split_setting(entry: str, names: Sequence[str]) -> tuple[str, str]:
    bare = entry != "*" and not any(map(str.isalnum, entry)) and not entry.startswith("*=")
    return ("*", entry) if bare else column_setting(entry, names)


def _require(table: Table, needed: Iterable[str]) -> None:
    """Refuse a new file that lacks a column which the earlier recipe used."""
    if absent := [name for name in needed if name not in table.places]:
        raise InputError(
            f"It lacks {counted(len(absent), 'column')} that the lattice was read from: "
            f"{listed(absent)}. It has {listed(table.names)}. Restore what is missing, or give it "
            f"up with {option('drop')}."
        )


def _id_column(table: Table, options: Options) -> str | None:
    names, earlier = table.names, options.like.id_column
    if (given := options.id_column) is not None:
        return None if given.lower() == "none" and given not in names else one_column(given, names)
    if earlier in names or options.shape in LISTS:
        return earlier
    # The first column may have gained or lost its name, or be a frame's index saved as CSV.
    gained_name = earlier == "column 1" and names and names[0] not in options.like.columns
    if gained_name or (table.corner and (earlier or options.like.index)):
        return names[0]
    if earlier:
        raise InputError(
            f"It lacks the column {quoted(earlier)}, which names the objects. It has "
            f"{listed(names)}. Restore it, or choose another with {option('id_column')}."
        )
    return None


def _indexed(table: Table, options: Options, id_column: str | None) -> bool:
    wanted = options.like.index or options.like.shape not in (*TABLES, *LISTS)
    return table.index is not None and wanted and not (id_column or options.id_column)


def _baskets(table: Table, options: Options, recipe: Recipe) -> Recipe:
    """An entry of `drop` or `columns` is an item if one has that name, and else a column."""
    options.refuse("baskets", "object", "attribute", "where", "scale", "negate")
    names, id_column, body, items = table.names, _id_column(table, options), table.body, set()
    if options.drop + options.columns:
        items = body.distinct(body.cell_columns != table.places.get(id_column or "", -1))

    def sort_out(entries: Sequence[str]) -> tuple[list[str], list[str]]:
        whole = items.union(names)
        parts = [part for it in entries for part in ([it] if it in whole else it.split(","))]
        found = {it: (it in names or it not in items) and find_column(it, names) for it in parts}
        return [name for name in found.values() if name], [it for it in parts if not found[it]]

    (dropped, drop), (wanted, keep) = sort_out(options.drop), sort_out(options.columns)
    dropped += [name for name in names if wanted and name not in (*wanted, id_column)]
    left_out = tuple(dict.fromkeys([*recipe.left_out, *dropped]))
    split = dict(_split_setting(entry, names) for entry in options.split)
    usual = next((it for it in ";|," if split and any(it in cell for cell in body.values)), ";")
    recipe = replace(
        recipe,
        id_column=id_column,
        index=_indexed(table, options, id_column),
        left_out=left_out,
        items=options.like.items,
        item_names=options.like.item_names,
        split=recipe.split | {name: mark or usual for name, mark in split.items()},
        keep=tuple(keep) or recipe.keep,
        drop=tuple(dict.fromkeys([*recipe.drop, *drop])),
    )
    if recipe.header or table.index is not None:
        needed = (id_column or "column 1", *left_out)
        _require(table, [name for name in needed if not name.startswith("column ")])
    return recipe


def _pairs(table: Table, options: Options, recipe: Recipe) -> Recipe:
    options.refuse("pairs", "id_column", "columns", "scale", "negate")
    names = table.names
    owners = many_columns(options.object, names) or list(recipe.object_columns)
    parts = many_columns(options.attribute, names) or list(recipe.attribute)
    where = _conditions(table, options) or recipe.where
    _require(table, [*owners, *parts, *where])
    taken = {*owners, *parts, *where, *many_columns(options.drop, names)}
    free = [name for name in names if name not in taken]
    if not owners and len(free) == (1 if parts else 2):
        owners = [free.pop(0)]
    parts = parts or (free if len(free) == 1 else [])
    if not owners or not parts or set(owners) & set(parts):
        raise InputError(
            f"Pairs need two different columns, and it has {listed(names, 12)}. "
            f"Choose them with {option('object')} and {option('attribute')}."
        )
    splits = recipe.split | split_settings(options, table.columns)
    return replace(
        recipe,
        object=owners[0] if len(owners) == 1 else tuple(owners),
        attribute=tuple(parts),
        split={name: mark for name, mark in splits.items() if name in parts},
        where=where,
        short_rows=True,
    )


def _conditions(table: Table, options: Options) -> dict[str, str]:
    """The value that the options ask of each column. One that no row has is taken for a slip."""
    where = dict(column_setting(entry, table.names) for entry in options.where)
    for name, wanted in where.items():
        values = table.columns[one_column(name, table.names)].values
        if wanted and not (options.like.shape or matching(values, wanted)):
            problem = f"No row has {quoted(wanted)} in {quoted(name)}."
            raise InputError(f"{problem} Its values are {listed(values)}.")
    return where


def _table(table: Table, options: Options, recipe: Recipe, report: Report) -> Recipe:
    options.refuse("a table", "object", "attribute", "where")
    names, like, id_column = table.names, options.like, _id_column(table, options)
    if like.shape in TABLES and not table.header and len(like.columns or names) != len(names):
        raise InputError(
            f"It has {counted(len(names), 'column')} and no header, but the lattice was read from "
            f"{len(like.columns):,}."
        )
    settings, splits = scale_settings(options, names), split_settings(options, table.columns)
    dropped = {id_column, *many_columns(options.drop, [*names, *recipe.scales, *recipe.left_out])}
    unwanted = {*recipe.left_out, *(set(names) - set(like.columns) if recipe.only else ())}
    unwanted -= {*settings, *splits}
    wanted = many_columns(options.columns, names) or [it for it in names if it not in unwanted]
    wanted = [name for name in wanted if name not in dropped]
    _require(table, [it for it in recipe.scales if it not in dropped and not options.columns])
    if idle := [name for name in settings if name != "*" and name not in wanted]:
        raise InputError(
            f"{option('scale')} names {listed(idle)}, which is left out or names the objects. "
            f"With {option('id_column', 'none')}, the objects are numbered instead."
        )
    scales = _scales(table, wanted, settings, splits, options, report)
    # A blank column is not left out for good, since it may fill later.
    waiting = {name for name in wanted if not any(table.columns[name].values)}
    left_out = [it for it in names if it not in scales and it != id_column and it not in waiting]
    return replace(
        recipe,
        shape="cross" if recipe.shape == "cross" else "table",
        id_column=id_column,
        index=_indexed(table, options, id_column),
        left_out=(*left_out, *(name for name in recipe.left_out if name not in table.places)),
        only=recipe.only or bool(options.columns),
        scales=scales,
    )


def _scales(
    table: Table,
    wanted: list[str],
    settings: dict[str, str],
    splits: dict[str, str],
    options: Options,
    report: Report,
) -> dict[str, Scale]:
    notation, earlier = table.notation(options.draft), options.draft.scales
    for_all = settings.get("*")
    scales: dict[str, Scale] = {}
    named = _id_column(table, options) is not None
    remarks, suited = defaultdict(list), False
    for name in wanted:
        column, setting = table.columns[name], settings.get(name)
        if name in splits:
            same = isinstance(old := earlier.get(name), Nominal) and old.split == splits[name]
            scales[name] = earlier[name] if same else Nominal("word", splits[name], absent=True)
            continue
        if for_all and not setting and choice.suits(column, for_all, notation):
            setting, suited = for_all, True
        if name in earlier and not (setting or for_all or options.as_ == "cross"):
            scales[name] = choice.with_spellings(earlier[name], notation.known(column))
        elif setting or options.shape == "cross":
            scales[name] = choice.named_scale(column, setting or "boolean", notation)
            remarks[_lone_threshold(setting or "")].append(name)
        else:
            scale = choice.default_scale(column, notation, named)
            if not scale and options.columns:
                scale = choice.named_scale(column, "nominal", notation)
            remarks[_remark(column, scale, notation)].append(name)
            scales |= {name: scale} if scale else {}
    marks = [name for name, scale in scales.items() if isinstance(scale, Boolean | Nonzero)]
    if not earlier and ((for_all and not suited) or (options.negate and not marks)):
        idle = option("scale", f"*={for_all}") if for_all and not suited else option("negate", True)
        raise InputError(f"{idle} applies to none of the columns. Leave it out.")
    if 2 * len(marks) <= len(scales):
        # In a cross table, a blank column is an attribute of no object. Here it says nothing.
        for name in marks:
            if not any(table.columns[name].values) and name not in (*earlier, *settings):
                remarks["Blank columns were left out: {}."].append(name)
                del scales[name]
    if earlier and (new := [name for name in scales if name not in earlier]):
        remarks[f"New columns were read: {{}}. To leave them out, give {option('drop')}."] = new
    for remark, names in remarks.items():
        if remark:
            report.notice(remark.format(listed(names)))
    return scales


def _lone_threshold(setting: str) -> str:
    """A remark on a setting such as ordinal:8, which is easily taken to mean what bins:8 does."""
    kind, _, number = setting.partition(":")
    if kind == "bins" or not number.isdecimal() or len(number) > 4 or int(number) < 2:
        return ""
    return (
        f"{setting} sets one threshold, at {number}, in {{}}. For {number} parts of equal size, "
        f"write {setting}-quantiles. For the threshold without this notice, add a comma."
    )


def _remark(column: Column, scale: Scale | None, notation: Notation) -> str:
    """What the user should know of a default scale, with {} for the columns that it concerns."""
    values, unsettled = column.values, notation.missing is None
    nominal, boolean = option("scale", "COLUMN=nominal"), option("scale", "COLUMN=boolean")
    match scale:
        case None:
            return f"Mostly unique texts or codes were left out: {{}}. {nominal} keeps a column."
        case Bins():
            return f"Over 20 values became quartiles in {{}}. {option('scale')} overrides that."
        case Boolean() if unsettled and not UNKNOWN.isdisjoint(map(str.lower, values)):
            return "A cell such as ? or NA gives no cross, like a blank one, in {}."
        case Nominal(split=str()):
            return f"Each part of a list is an attribute in {{}}. {nominal} keeps the cells whole."
        case Nominal(type="mark"):
            return f"With missing answers, yes and no both count in {{}}. {boolean} gives one."
        case Nominal(type="word") if (
            sum(fold(it) not in MARKS | UNKNOWN for it in values[:9]) == 1 < len(values) - 1
        ):
            return "One other value stands among marks, so each value is an attribute in {}."
        case Nominal(type="word") if unsettled and "?" in values:
            return f"A ? counts as a value in {{}}. {option('missing', '?')} gives it no cross."
        case Nominal(absent=True) if unsettled and not ABSENT.isdisjoint(values):
            return "A cell such as NA gives no cross in {}."
        case Nominal(type="word") if len(set(map(str.casefold, values))) < len(values):
            return "Values that differ only in letter case stay apart in {}."
    return ""
