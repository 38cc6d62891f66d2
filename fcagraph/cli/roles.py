"""Commands on the shape of the context: roles, like objects, and needless rows and columns."""

from typing import Annotated

import typer

from fcagraph.cli.navigation import few
from fcagraph.cli.options import Name, Session, with_session
from fcagraph.cli.output import (
    Csv,
    Json,
    Limit,
    fetch_limit,
    notice,
    plain,
    print_json,
    print_rows,
    row_limit,
)
from fcagraph.core.text import counted

app = typer.Typer()


@app.command()
@with_session
def cover(
    session: Session,
    name: Name,
    coverage: Annotated[
        float, typer.Option(min=0, max=1, help="Stop at this share of the crosses.")
    ] = 1.0,
    uncovered: Annotated[
        bool, typer.Option("--uncovered", help="List the crosses left over instead.")
    ] = False,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Find a few concepts that cover the crosses: roles, or factors.

    --limit counts the concepts taken.

    Example: fcagraph cover animals --coverage 0.9
    """
    most = row_limit(limit, as_json or as_csv or uncovered)
    found = session.store[name].cover(limit=most, coverage=coverage)
    if uncovered:
        left = [{"object": it, "attributes": names} for it, names in found.uncovered.items()]
        print_rows(left, as_json=as_json, as_csv=as_csv, empty="No cross is left over.")
    elif as_json:
        print_json(found)
    elif as_csv:
        print_rows(found.factors, as_csv=True)
    else:
        rows = [
            {
                "gain": it.gain,
                "coverage": f"{it.covered * 1000 // found.incidences / 1000:7.1%}",
                "attributes": it.attributes,
                "members": len(it.objects),
                "objects": few(it.objects),
            }
            for it in found.factors
        ]
        print_rows(rows, empty="There is no cross to cover.")
    if found.uncovered and not uncovered:
        crosses = counted(sum(map(len, found.uncovered.values())), "cross", "crosses")
        notice(
            f"Left over after {counted(len(found.factors), 'concept')}: {crosses}. "
            f"--limit {len(found.factors)} --uncovered lists them."
        )


@app.command()
@with_session
def similar(
    session: Session,
    name: Name,
    object_name: Annotated[str, typer.Argument(metavar="OBJECT")],
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank the objects that are most like one, and show in what.

    Example: fcagraph similar animals duck --limit 3
    """
    found = session.store[name].similar(object_name, limit=fetch_limit(limit, as_json or as_csv))
    empty = f"No other object shares an attribute with {object_name!r}."
    print_rows(found, as_json=as_json, as_csv=as_csv, limit=limit, empty=empty)


@app.command()
@with_session
def redundant(
    session: Session, name: Name, limit: Limit = None, as_json: Json = False, as_csv: Csv = False
) -> None:
    """List the attributes and objects that are duplicates, or follow from others.

    Example: fcagraph redundant animals
    """
    found = session.store[name].redundant()
    sides = ("attribute", found.attributes), ("object", found.objects)
    rows = [{"kind": kind} | plain(it) for kind, side in sides for it in side]
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit, empty="Nothing is redundant.")
