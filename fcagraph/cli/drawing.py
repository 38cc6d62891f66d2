"""The command that draws a lattice."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fcagraph.cli.options import BranchDecay, LeafDecay, Name, Session, with_session
from fcagraph.cli.output import notice
from fcagraph.lattice.concept_tree import BRANCH_DECAY, LEAF_DECAY

app = typer.Typer()


class Labels(StrEnum):
    reduced = "reduced"
    full = "full"


@app.command()
@with_session
def draw(
    session: Session,
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An .svg, .png or .pdf file.")],
    tree: Annotated[
        bool, typer.Option("--tree", help="Draw the concept tree, coloured by coupling.")
    ] = False,
    labels: Annotated[
        Labels, typer.Option(help="Name each attribute and object once, or at every concept.")
    ] = Labels.reduced,
    around: Annotated[
        list[str] | None,
        typer.Option(metavar="CONCEPT", help="Draw only the neighbourhood of this concept."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(min=1, help="How many links --around reaches: 2 if that is small, else 1."),
    ] = None,
    highlight: Annotated[
        list[str] | None,
        typer.Option(metavar="CONCEPT", help="Mark this concept, with all above and below it."),
    ] = None,
    max_concepts: Annotated[
        int | None,
        typer.Option(min=1, help="Draw this many at most: by default 50 or fewer, up to 1,000."),
    ] = None,
    leaf_decay: LeafDecay = LEAF_DECAY,
    branch_decay: BranchDecay = BRANCH_DECAY,
) -> None:
    """Draw a lattice or its concept tree. Of a large one, the most supported part is drawn.

    A CONCEPT is some attributes or some objects, with commas between them or the option repeated,
    or a concept's id.

    Example: fcagraph draw animals animals.svg --highlight flies,hunts
    """
    from fcagraph.drawing.options import check_options, picture_format

    picture_format(file)
    check_options(labels.value, max_concepts, around is not None, depth)
    session.store[name].draw(
        file,
        tree=tree,
        labels=labels.value,
        around=around,
        depth=depth,
        highlight=highlight,
        max_concepts=max_concepts,
        leaf_decay=leaf_decay,
        branch_decay=branch_decay,
    )
    notice(f"Wrote {file}.")
