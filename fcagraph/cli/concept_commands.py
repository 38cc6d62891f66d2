"""Commands that find, list and combine concepts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from fcagraph.cli.common_options import Session, with_output
from fcagraph.cli.lattice_choice import with_lattice
from fcagraph.cli.output import Output, notice, print_fields, print_json, print_rows, say
from fcagraph.cli.tables import FirstNames
from fcagraph.core.names import clean
from fcagraph.core.text import counted

if TYPE_CHECKING:
    from fcagraph.analysis.columns import ColumnMap
    from fcagraph.queries.findings import Derived, Found, Listed, Stable

app = typer.Typer()

Attributes = Annotated[
    list[str] | None,
    typer.Option(
        "--attribute", "-a", metavar="ATTRIBUTE", help="An attribute. Repeat the option for more."
    ),
]
Objects = Annotated[
    list[str] | None,
    typer.Option("--object", "-o", metavar="OBJECT", help="An object. Repeat the option for more."),
]
Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="The ids of concepts.")]
MinSupport = Annotated[
    str, typer.Option(metavar="K|P%", help="List only concepts with at least this many objects.")
]
MinStability = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="List only concepts with at least this stability index."),
]
Id = Annotated[
    str | None, typer.Option("--id", metavar="ID", help="Take the concept with this id.")
]


@app.command()
@with_lattice
@with_output
def find(
    session: Session,
    output: Output,
    attributes: Attributes = None,
    objects: Objects = None,
    id: Id = None,
) -> None:
    """Find a concept by attributes or objects, with its neighbours.

    Example: fcagraph find animals -a swims -a fur
    """
    _check_naming(id, attributes, objects)
    lattice, shown = session.lattice, output.shown
    if id is None:
        found = lattice.find(attributes or (), objects or (), limit=shown)
    else:
        found = lattice.concept(id, limit=shown)
    if output.as_json:
        print_json(found)
    elif output.as_csv:
        print_rows(_around(found), output, cut=False)
    else:
        _describe(found, attributes or [], lattice.column_map(), output)
    if found.below_threshold:
        notice("This concept lies below the iceberg's threshold, so its neighbours are not known.")
    elif found.min_support > 1:
        notice(f"Narrower concepts of fewer than {found.min_support:,} objects are not stored.")
    if shown and max(found.support, found.upper_count, found.lower_count) > shown:
        notice(f"Showing no more than the first {shown:,} of each list. --limit 0 shows all.")


def _check_naming(id: str | None, attributes: list[str] | None, objects: list[str] | None) -> None:
    if id is not None and (attributes or objects):
        raise typer.BadParameter("Give either --id, or attributes and objects.")


def _describe(found: "Found", asked: list[str], columns: "ColumnMap", output: Output) -> None:
    readable = columns.readable
    if not found.support:
        say(f"No object has all of: {', '.join(asked)}" if asked else "No object matches.")
    if found.nearest:
        say("Nearest:")
        rows = [
            {"support": it.support, "keep": readable(it.kept), "drop": readable(it.dropped)}
            for it in found.nearest
        ]
        print_rows(rows, output)
    if asked and not found.support:
        return
    intent, given = readable(found.intent), readable(columns.spelt_out(asked))
    follows = [it for it in intent if clean(it) not in map(clean, given)] if asked else []
    fields = {
        "id": found.id,
        "intent": intent or "(none)",
        "also_follows": follows,
        "support": found.support,
        "extent": found.extent and FirstNames(found.extent, found.support),
        "own_attributes": readable(found.own_attributes),
        "own_objects": found.own_objects and FirstNames(found.own_objects, found.own_object_count),
    }
    print_fields({key: value for key, value in fields.items() if value not in ((), [])}, output)
    for verb, neighbours in (("narrow: add", found.lower), ("widen: drop", found.upper)):
        if neighbours:
            print()
            rows = [
                {"support": it.support, verb: readable(it.step), "id": it.id} for it in neighbours
            ]
            print_rows(rows, output)


def _around(found: "Found") -> list[dict[str, Any]]:
    """Put the concept, its neighbours and any near misses in one table."""
    rows: list[Sequence[Any]] = [("found", found.id, found.intent, found.support, (), found.extent)]
    for relation, neighbours in (("lower", found.lower), ("upper", found.upper)):
        rows += ((relation, it.id, it.intent, it.support, it.step, None) for it in neighbours)
    rows += (("nearest", None, it.kept, it.support, it.dropped, None) for it in found.nearest)
    columns = "relation", "id", "intent", "support", "step", "extent"
    return [dict(zip(columns, row, strict=True)) for row in rows]


@app.command()
@with_lattice
@with_output
def generators(
    session: Session,
    output: Output,
    attributes: Attributes = None,
    objects: Objects = None,
    id: Id = None,
) -> None:
    """List the shortest ways to ask for a concept's objects.

    These are its minimal generators: the whole intent follows from each, and from no part of one.

    Example: fcagraph generators animals -o duck
    """
    _check_naming(id, attributes, objects)
    lattice = session.lattice
    named = attributes or () if id is None else lattice.concept(id, limit=0).intent
    rows: Sequence[Any] = lattice.generators(named, objects or (), limit=output.fetched)
    if not output.for_programs:
        readable = lattice.readable
        rows = [{"generator": readable(it.attributes) or "(none)"} for it in rows]
    print_rows(rows, output)


@app.command()
@with_lattice
@with_output
def join(
    session: Session,
    output: Output,
    ids: Ids = None,
    attributes: Attributes = None,
    objects: Objects = None,
) -> None:
    """Find the concept of the attributes that some concepts share.

    An attribute or an object stands for the concept that introduces it.

    Example: fcagraph join animals -o duck -o owl
    """
    given = _operands(ids, attributes, objects, output.shown)
    _print_derived(session.lattice.join(*ids or (), **given), session, output)


@app.command()
@with_lattice
@with_output
def meet(
    session: Session,
    output: Output,
    ids: Ids = None,
    attributes: Attributes = None,
    objects: Objects = None,
) -> None:
    """Find the concept of the objects that some concepts share.

    An attribute or an object stands for the concept that introduces it.

    Example: fcagraph meet animals -a flies -a hunts
    """
    given = _operands(ids, attributes, objects, output.shown)
    _print_derived(session.lattice.meet(*ids or (), **given), session, output)


def _operands(
    ids: list[str] | None,
    attributes: list[str] | None,
    objects: list[str] | None,
    limit: int | None,
) -> dict[str, Any]:
    if not (ids or attributes or objects):
        raise typer.BadParameter("Give the concepts by ID, -a ATTRIBUTE or -o OBJECT.")
    for id in ids or ():
        if not id.isdecimal():
            raise typer.BadParameter(f"{id!r} is not an id. Put -a or -o before a name.")
    return {"attributes": attributes or (), "objects": objects or (), "limit": limit}


def _print_derived(concept: "Derived", session: Session, output: Output) -> None:
    if output.as_json:
        print_json(concept)
    elif output.as_csv:
        print_rows([concept], output)
    else:
        fields = {
            "id": concept.id,
            "intent": session.lattice.readable(concept.intent) or "(none)",
            "support": concept.support,
            "extent": FirstNames(concept.extent, concept.support),
        }
        print_fields(fields, output)
    if concept.below_threshold:
        notice("This concept lies below the iceberg's threshold. It was read from the context.")
    if len(concept.extent) < concept.support:
        objects = counted(len(concept.extent), "object")
        notice(f"Showing no more than the first {objects}. --limit 0 shows all.")


@app.command()
@with_lattice
@with_output
def concepts(
    session: Session,
    output: Output,
    sort: Annotated[
        Literal["support", "size", "stability", "index"],
        typer.Option(help="Sort by this, largest first: stability is Δ, beside its index."),
    ] = "support",
    reverse: Annotated[bool, typer.Option("--reverse", help="Put the smallest first.")] = False,
    attributes: Attributes = None,
    introducing: Annotated[
        Literal["objects", "attributes", "any"] | None,
        typer.Option(
            help="List only concepts that introduce an object, an attribute, or any of the two "
            "(the AOC-poset)."
        ),
    ] = None,
    min_support: MinSupport = "0",
    max_support: Annotated[
        str | None,
        typer.Option(metavar="K|P%", help="List only concepts with at most this many objects."),
    ] = None,
    min_size: Annotated[
        int, typer.Option(min=0, help="List only concepts with at least this many attributes.")
    ] = 0,
    max_size: Annotated[
        int | None,
        typer.Option(min=0, help="List only concepts with at most this many attributes."),
    ] = None,
    maximal: Annotated[
        bool,
        typer.Option(
            "--maximal",
            help="List only concepts that any further attribute takes below --min-support, or "
            "leaves without objects.",
        ),
    ] = False,
    min_stability: MinStability = None,
    offset: Annotated[int, typer.Option(min=0, help="Skip this many concepts.")] = 0,
) -> None:
    """List concepts, sorted and paged, with their stability Δ.

    Example: fcagraph concepts animals --sort size -a swims --limit 5
    """
    listed = session.lattice.concepts(
        sort,
        reverse=reverse,
        attributes=attributes or (),
        introducing=introducing,
        min_support=min_support,
        max_support=max_support,
        min_size=min_size,
        max_size=max_size,
        maximal=maximal,
        min_stability=min_stability,
        offset=offset,
        limit=output.fetched,
    )
    _print_listed(listed, bool(introducing), session, output)
    tell_threshold(session, "Concepts")


@app.command()
@with_lattice
@with_output
def stability(
    session: Session,
    output: Output,
    attributes: Attributes = None,
    min_support: MinSupport = "0",
    min_stability: MinStability = None,
    sort: Annotated[
        Literal["stability", "index"], typer.Option(help="Sort by Δ, or by the stability index.")
    ] = "stability",
) -> None:
    """Rank concepts by their stability.

    Δ is the fewest objects that a concept loses when it gains an attribute. The index is the chance
    that a random subset of its objects has just its intent in common.

    Example: fcagraph stability animals --limit 5
    """
    listed = session.lattice.stability(
        sort,
        min_stability=min_stability or 0,
        attributes=attributes or (),
        min_support=min_support,
        limit=output.fetched,
    )
    _print_listed(listed, False, session, output)
    tell_threshold(session, "Concepts")


def tell_threshold(session: Session, things: str) -> None:
    """Remind the user that an iceberg leaves out the concepts or rules with little support."""
    if threshold := session.lattice.info().min_support:
        notice(f"{things} of fewer than {counted(threshold, 'object')} lie below the threshold.")


def _print_listed(
    listed: Sequence["Listed"], with_own: bool, session: Session, output: Output
) -> None:
    from fcagraph.queries.findings import Stable

    def row(it: "Listed") -> dict[str, Any]:
        own = {"own attributes": readable(it.own_attributes), "own objects": it.own_objects}
        return {
            "id": it.id,
            "support": it.support,
            "Δ": it.delta if it.exact else f">{it.delta - 1:,}",
            **({"index": _index(it)} if isinstance(it, Stable) else {}),
            "intent": readable(it.intent) or "(none)",
            **(own if with_own else {}),
        }

    rows: Sequence[Any] = listed
    if not output.for_programs:
        readable = session.lattice.readable
        rows = list(map(row, listed))
    print_rows(rows, output, empty="No concept matches.")


def _index(concept: "Stable") -> float | str:
    least, most = concept.stability, concept.max_stability
    return least if f"{least:.6f}" == f"{most:.6f}" else f"{least:.6f}..{most:.6f}"
