"""Commands that find a cover, similar objects, odd crosses, and redundant rows and columns."""

from typing import Annotated

import typer

from fcagraph.cli.common_options import Session, with_output
from fcagraph.cli.lattice_choice import with_lattice
from fcagraph.cli.output import Output, notice, print_json, print_rows
from fcagraph.cli.tables import plain
from fcagraph.core.text import counted

app = typer.Typer()


@app.command()
@with_lattice
@with_output
def cover(
    session: Session,
    output: Output,
    coverage: Annotated[
        float, typer.Option(min=0, max=1, help="Stop once this share of the crosses is covered.")
    ] = 1.0,
    uncovered: Annotated[
        bool, typer.Option("--uncovered", help="List the crosses that are left over instead.")
    ] = False,
) -> None:
    """Find a few concepts that together cover all the crosses.

    They are taken greedily, the largest gain first, and --limit is the most to take. For the
    fewest that cover all, see roles mine.

    Example: fcagraph cover animals --coverage 0.9
    """
    most = None if uncovered and output.limit is None else output.shown
    found = session.lattice.cover(limit=most, coverage=coverage)
    if uncovered:
        left = [{"object": it, "attributes": names} for it, names in found.uncovered.items()]
        print_rows(left, output, empty="No cross is left over.", cut=False)
    elif output.as_json:
        print_json(found)
    elif output.as_csv:
        print_rows(found.factors, output)
    else:
        readable = session.lattice.readable
        rows = [
            {
                "gain": it.gain,
                "coverage": f"{it.covered * 1000 // found.incidences / 1000:7.1%}",
                "attributes": readable(it.attributes) or it.attributes,
                "members": len(it.objects),
                "objects": it.objects,
            }
            for it in found.factors
        ]
        print_rows(rows, output, empty="There is no cross to cover.")
    if found.uncovered and not uncovered:
        crosses = counted(sum(map(len, found.uncovered.values())), "cross", "crosses")
        notice(
            f"Left over after {counted(len(found.factors), 'concept')}: {crosses}. "
            f"--limit {len(found.factors)} --uncovered lists them."
        )


@app.command()
@with_lattice
@with_output
def similar(
    session: Session,
    output: Output,
    object_name: Annotated[str, typer.Argument(metavar="OBJECT")],
) -> None:
    """Rank objects by their likeness to one, and show how they differ.

    In JSON and CSV, missing is what only OBJECT has, and extra is what OBJECT lacks.

    Example: fcagraph similar animals duck --limit 3
    """
    found = session.lattice.similar(object_name, limit=output.fetched)
    empty = f"No other object shares an attribute with {object_name!r}."
    readable = session.lattice.readable
    # A table has room to say whose attributes they are.
    rows = [
        {
            "object": it.object,
            "similarity": it.similarity,
            "shared": readable(it.shared) or it.shared,
            f"only {object_name} has": readable(it.missing),
            f"{object_name} lacks": readable(it.extra),
        }
        for it in found
    ]
    print_rows(found if output.for_programs else rows, output, empty=empty)


@app.command()
@with_lattice
@with_output
def outliers(session: Session, output: Output) -> None:
    """Rank single crosses by how odd they are, such as a permission granted by mistake.

    Example: fcagraph outliers animals --limit 3
    """
    found = session.lattice.outliers(limit=output.fetched)
    rows = [plain(it) | {"score": f"{it.score:.2f}"} for it in found]
    print_rows(found if output.for_programs else rows, output, empty="No cross is odd.")


@app.command()
@with_lattice
@with_output
def redundant(
    session: Session,
    output: Output,
) -> None:
    """List attributes and objects that repeat or follow from others.

    Example: fcagraph redundant animals
    """
    found = session.lattice.redundant()
    sides = ("attribute", found.attributes), ("object", found.objects)
    rows = [{"kind": kind} | plain(it) for kind, side in sides for it in side]
    print_rows(rows, output, empty="Nothing is redundant.")
