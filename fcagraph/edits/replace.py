"""What a load makes of its source, and what it keeps of a lattice that it replaces."""

import io
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from fcagraph.blueprint import Blueprint
from fcagraph.context import Context, Loaded, read_source
from fcagraph.edits.difference import between
from fcagraph.edits.history import Entry, Head, Marks
from fcagraph.errors import InputError
from fcagraph.formats.source import Readable, open_source, source_name
from fcagraph.formats.stored import accepted_query
from fcagraph.reporting import counted, log


class Overrides(NamedTuple):
    """The settings that the user gave. None leaves one open."""

    min_support: int | str | None = None
    max_concepts: int | None = None
    order: Iterable[str] | None = None


def plan_load(
    source: Readable | Loaded | Context | Blueprint,
    reading: Mapping[str, Any],
    overrides: Overrides,
    old: Blueprint | None,
) -> Blueprint:
    """Each setting comes from the user, else from the source, else from `old` if that fits."""
    kept = False
    settings: dict[str, Any]
    if reading and isinstance(source, Context | Blueprint):
        raise InputError("The options for reading go with a file, and this source is not one.")
    if isinstance(source, Blueprint):
        context = source.context
        settings = source.backup_settings | {"max_concepts": source.max_concepts}
    elif isinstance(source, Context):
        context, settings = source, {}
        kept = old is not None and _fits(source, old.context)
    else:
        (context, settings), kept = _read(source, reading, old)
        context.tell()
        if old and context.reading.get("cypher", "") == accepted_query(old.context.reading):
            context.reading = {k: v for k, v in context.reading.items() if k != "named"}
    if old and kept:
        order = old.pinned and [name for name in old.pinned if name in context.attribute_numbers]
        settings = {"min_support": old.min_support, "order": order} | settings
        settings.setdefault("max_concepts", old.max_concepts)
    given = {key: value for key, value in overrides._asdict().items() if value is not None}
    blueprint = Blueprint.of(context, **settings | given)
    if old and not isinstance(source, Blueprint):
        _tell(old, blueprint, kept, from_file=not isinstance(source, Context))
    return blueprint


def replacement(head: Head, blueprint: Blueprint) -> Entry:
    difference, revision = between(head.blueprint, blueprint), head.revision + 1
    return Entry(f"replace: {difference}", difference, Marks(revision, revision))


def _read(
    source: Readable | Loaded, options: Mapping[str, Any], old: Blueprint | None
) -> tuple[Loaded, bool]:
    """Read the file as the old one was read if it fits, and say whether it did."""
    if isinstance(source, Loaded):
        return source, False
    if old is None:
        return read_source(source, options), False
    if source == "-" or hasattr(source, "read"):
        # A stream can be read only once.
        name, source = source_name(source), io.BytesIO(open_source(source).data)
        source.name = name

    def attempt(**more: Any) -> Loaded:
        if isinstance(source, io.BytesIO):
            source.seek(0)
        return read_source(source, {**options, **more})

    earlier = old.context.reading
    try:
        loaded = attempt(like={} if "cypher" in earlier else earlier)
        if _fits(loaded.context, old.context) and not _exposed(loaded, earlier, options):
            return loaded, True
        misfit = "It shares few attributes with the lattice."
    except InputError as error:
        misfit = str(error)
    loaded = attempt()
    if exposed := _exposed(loaded, earlier, options):
        loaded = attempt(drop=[*_listed(options.get("drop")), *exposed])
    log.info("%s", misfit)
    return loaded, False


def _listed(option: str | Iterable[str] | None) -> list[str]:
    return [option] if isinstance(option, str) else list(map(str, option or ()))


def _exposed(new: Loaded, earlier: Mapping[str, Any], options: Mapping[str, Any]) -> list[str]:
    """The columns that were left out before, and that would now be stored though nobody asked.

    A column may have been left out because it is secret, so it stays out even if the rest of the
    earlier reading no longer fits.
    """
    if new.settings:
        return []  # A backup is restored as it is.
    reading, left_out = (
        new.context.reading,
        {*earlier.get("left_out", ()), *earlier.get("drop", ())},
    )
    if "object" in earlier:
        left_out |= set(earlier["columns"]) - {earlier["object"], *earlier["attribute"]}
    unwanted = set(map(str.casefold, left_out))
    for key in ("columns", "scale", "split", "id_column", "object", "attribute"):
        for entry in _listed(options.get(key)):
            unwanted -= {entry.partition("=")[0].casefold(), *entry.casefold().split(",")}
    stored = [*reading.get("scales", new.context.attributes), reading.get("id_column") or ""]
    return [name for name in stored if name.casefold() in unwanted]


def _fits(new: Context, old: Context) -> bool:
    """Whether this is another version of the same data: with its columns, or most attributes."""
    columns = set(old.reading.get("scales", ()))
    if old.reading.get("header") and columns and columns <= set(new.reading.get("scales", ())):
        return True
    shared = len(new.attribute_numbers.keys() & old.attributes)
    return 2 * shared >= min(len(new.attributes), len(old.attributes))


def _tell(old: Blueprint, new: Blueprint, kept: bool, from_file: bool) -> None:
    if not kept:
        log.warning(
            "The new data does not fit the stored reading, so this starts afresh: the old scales, "
            "threshold and order do not apply. Columns that were left out stay out of a file."
        )
        return
    parts = ["the stored reading, with its scales and left-out columns"] * from_file
    if new.min_support and new.min_support == old.min_support:
        parts.append(f"the threshold of {counted(new.min_support, 'object')}")
    if new.pinned is not None and old.pinned is not None:
        parts.append("the pinned order")
    if parts:
        log.info("Keeping %s. --fresh starts afresh.", "; ".join(parts))
