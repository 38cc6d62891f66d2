"""Commands that find, list and combine concepts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from fcagraph.cli.options import Name, Session, with_session
from fcagraph.cli.output import (
    Csv,
    Json,
    Limit,
    fetch_limit,
    notice,
    plain,
    print_fields,
    print_json,
    print_rows,
    row_limit,
    say,
)
from fcagraph.core.names import clean
from fcagraph.core.text import counted

if TYPE_CHECKING:
    from fcagraph.queries.findings import Derived, Found, Listed

app = typer.Typer()

Attributes = Annotated[
    list[str] | None,
    typer.Option("--attribute", "-a", metavar="ATTRIBUTE", help="An attribute; may be repeated."),
]
Objects = Annotated[
    list[str] | None,
    typer.Option("--object", "-o", metavar="OBJECT", help="An object; may be repeated."),
]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Concepts, by id.")]
MinSupport = Annotated[str, typer.Option(metavar="K|P%", help="At least this many objects.")]


@app.command()
@with_session
def find(
    session: Session,
    name: Name,
    attributes: Attributes = None,
    objects: Objects = None,
    id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="The concept with this id.")
    ] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Find the concept of some attributes or objects, and its neighbours.

    Example: fcagraph find animals -a swims -a fur
    """
    if id is not None and (attributes or objects):
        raise typer.BadParameter("Give either --id, or attributes and objects.")
    lattice, shown = session.store[name], row_limit(limit, as_json or as_csv)
    if id is None:
        found = lattice.find(attributes or (), objects or (), limit=shown)
    else:
        found = lattice.concept(id, limit=shown)
    if as_json:
        print_json(found)
    elif as_csv:
        print_rows(_around(found), as_csv=True)
    else:
        _describe(found, attributes or [])
    if found.below_threshold:
        notice("This concept lies below the iceberg's threshold, so its neighbours are not known.")
    elif found.min_support > 1:
        notice(f"Narrower concepts of fewer than {found.min_support:,} objects are not stored.")
    if shown and max(found.support, found.upper_count, found.lower_count) > shown:
        notice(f"Showing the first {shown:,} of each list. --limit 0 shows all.")


def _describe(found: "Found", asked: list[str]) -> None:
    if not found.support:
        say(f"No object has all of: {', '.join(asked)}" if asked else "No object matches.")
    if found.nearest:
        say("Nearest:")
        print_rows(
            [{"support": it.support, "keep": it.kept, "drop": it.dropped} for it in found.nearest]
        )
    if asked and not found.support:
        return
    follows = (
        [name for name in found.intent if clean(name) not in map(clean, asked)] if asked else []
    )
    fields = {
        "id": found.id,
        "intent": found.intent or "(none)",
        "also_follows": follows,
        "support": found.support,
        "extent": found.extent,
        "own_attributes": found.own_attributes,
        "own_objects": found.own_objects,
    }
    print_fields({key: value for key, value in fields.items() if value not in ((), [])})
    for verb, neighbours in (("narrow: add", found.lower), ("widen: drop", found.upper)):
        if neighbours:
            print()
            print_rows([{"support": it.support, verb: it.step, "id": it.id} for it in neighbours])


def _around(found: "Found") -> list[dict[str, Any]]:
    """The concept, its neighbours and any near misses as one table."""
    rows: list[Sequence[Any]] = [("found", found.id, found.intent, found.support, (), found.extent)]
    for relation, neighbours in (("lower", found.lower), ("upper", found.upper)):
        rows += ((relation, it.id, it.intent, it.support, it.step, None) for it in neighbours)
    rows += (("nearest", None, it.kept, it.support, it.dropped, None) for it in found.nearest)
    columns = "relation", "id", "intent", "support", "step", "extent"
    return [dict(zip(columns, row, strict=True)) for row in rows]


@app.command()
@with_session
def join(
    session: Session,
    name: Name,
    ids: Ids = None,
    attributes: Attributes = None,
    objects: Objects = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Show what concepts share. An attribute or object stands for its own concept.

    Example: fcagraph join animals -o duck -o owl
    """
    given = _operands(ids, attributes, objects, row_limit(limit, as_json or as_csv))
    _print_derived(session.store[name].join(*ids or (), **given), as_json, as_csv)


@app.command()
@with_session
def meet(
    session: Session,
    name: Name,
    ids: Ids = None,
    attributes: Attributes = None,
    objects: Objects = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Show what concepts make together. An attribute or object stands for its own concept.

    Example: fcagraph meet animals -a flies -a hunts
    """
    given = _operands(ids, attributes, objects, row_limit(limit, as_json or as_csv))
    _print_derived(session.store[name].meet(*ids or (), **given), as_json, as_csv)


def _operands(
    ids: list[str] | None,
    attributes: list[str] | None,
    objects: list[str] | None,
    limit: int | None,
) -> dict[str, Any]:
    if not (ids or attributes or objects):
        raise typer.BadParameter("Give the concepts: by ID, -a ATTRIBUTE or -o OBJECT.")
    for id in ids or ():
        if not id.isdecimal():
            raise typer.BadParameter(f"{id!r} is no id. Put -a or -o before a name.")
    return {"attributes": attributes or (), "objects": objects or (), "limit": limit}


def _print_derived(concept: "Derived", as_json: bool, as_csv: bool) -> None:
    if as_csv and not as_json:
        print_rows([concept], as_csv=True)
    else:
        brief = {it: getattr(concept, it) for it in ("id", "intent", "support", "extent")}
        brief["intent"] = concept.intent or "(none)"
        print_fields(concept if as_json else brief, as_json=as_json)
    if concept.below_threshold:
        notice("This concept lies below the iceberg's threshold. It was read from the context.")
    if len(concept.extent) < concept.support:
        notice(f"Showing the first {counted(len(concept.extent), 'object')}. --limit 0 shows all.")


@app.command()
@with_session
def concepts(
    session: Session,
    name: Name,
    sort: Annotated[
        Literal["support", "size", "stability"], typer.Option(help="Largest first.")
    ] = "support",
    reverse: Annotated[bool, typer.Option("--reverse", help="Smallest first.")] = False,
    attributes: Attributes = None,
    introducing: Annotated[
        Literal["objects", "attributes", "any"] | None,
        typer.Option(help="Only the own concepts of these. With any, that is the AOC-poset."),
    ] = None,
    min_support: MinSupport = "0",
    max_support: Annotated[
        str | None, typer.Option(metavar="K|P%", help="At most this many objects.")
    ] = None,
    min_size: Annotated[int, typer.Option(min=0, help="At least this many attributes.")] = 0,
    max_size: Annotated[int | None, typer.Option(min=0, help="At most this many.")] = None,
    offset: Annotated[int, typer.Option(min=0, help="Skip this many concepts.")] = 0,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List concepts, sorted and paged, with their stability Δ.

    Example: fcagraph concepts animals --sort size -a swims --limit 5
    """
    listed = session.store[name].concepts(
        sort,
        reverse=reverse,
        attributes=attributes or (),
        introducing=introducing,
        min_support=min_support,
        max_support=max_support,
        min_size=min_size,
        max_size=max_size,
        offset=offset,
        limit=fetch_limit(limit, as_json or as_csv),
    )
    _print_listed(listed, bool(introducing), limit, as_json, as_csv)
    tell_threshold(session, name, "Concepts")


@app.command()
@with_session
def stability(
    session: Session,
    name: Name,
    attributes: Attributes = None,
    min_support: MinSupport = "0",
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank concepts by Δ, the fewest objects that a narrower concept loses.

    Example: fcagraph stability animals --limit 5
    """
    listed = session.store[name].stability(
        attributes=attributes or (),
        min_support=min_support,
        limit=fetch_limit(limit, as_json or as_csv),
    )
    _print_listed(listed, False, limit, as_json, as_csv)
    tell_threshold(session, name, "Concepts")


def tell_threshold(session: Session, name: str, things: str) -> None:
    if threshold := session.store[name].info().min_support:
        notice(f"{things} of fewer than {counted(threshold, 'object')} lie below the threshold.")


def _print_listed(
    listed: "list[Listed]", with_own: bool, limit: int | None, as_json: bool, as_csv: bool
) -> None:
    def row(it: "Listed") -> dict[str, Any]:
        own = {"own attributes": it.own_attributes, "own objects": few(it.own_objects)}
        return {
            "id": it.id,
            "support": it.support,
            "Δ": it.delta if it.exact else f">{it.delta - 1:,}",
            "intent": it.intent or "(none)",
            **(own if with_own else {}),
        }

    rows = list(map(plain if as_json or as_csv else row, listed))
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit, empty="No concept matches.")


def few(names: Sequence[str], most: int = 5) -> str:
    """A list that fits in a table's cell."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
