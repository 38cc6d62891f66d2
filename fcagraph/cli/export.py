"""The export command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from fcagraph.cli.options import Name, Session, Yes, with_session
from fcagraph.cli.output import notice

app = typer.Typer()


class Part(StrEnum):
    CONTEXT = "context"
    LATTICE = "lattice"
    TREE = "tree"


@app.command()
@with_session
def export(
    session: Session,
    name: Name,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Its ending is the format; .gz compresses it.")
    ],
    what: Annotated[
        Part | None,
        typer.Option(help="The default is the lattice for GraphML and DOT, else the context."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Write the context, the lattice or the tree to a file.

    The context goes to .cxt, .csv, .tsv, .xlsx or .json; the lattice and the tree to .json, .csv,
    .graphml or .dot. JSON is also a backup: load restores it with its scales, threshold and order.
    It needs --yes to overwrite a source, or a file that fcagraph did not write.

    Example: fcagraph export animals animals.graphml
    """
    session.store[name].export(file, cast(Any, what and what.value), yes=yes)
    notice(f"Wrote {file}.")
