"""The attenuate command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fcagraph.cli.edits import describe
from fcagraph.cli.options import BranchDecay, LeafDecay, Name, Session, with_consent, with_session
from fcagraph.cli.output import Csv, Json, Limit, notice, print_rows
from fcagraph.core.names import check_names
from fcagraph.core.text import printable
from fcagraph.errors import DuplicateNameError
from fcagraph.lattice.concept_tree import BRANCH_DECAY, LEAF_DECAY, Decays

app = typer.Typer()


def _count(text: str) -> object:
    return typer.Option(min=0, metavar="N", help=text)


@app.command()
@with_session
@with_consent
def attenuate(
    session: Session,
    consent: dict[str, Any],
    name: Name,
    steps: Annotated[int | None, _count("Stop after this many steps.")] = None,
    keep: Annotated[int | None, _count("Stop at this many attributes.")] = None,
    until_concepts: Annotated[int | None, _count("Stop at this many concepts or fewer.")] = None,
    protect: Annotated[
        list[str] | None, typer.Option(metavar="ATTRIBUTE", help="Never delete this attribute.")
    ] = None,
    leaf_decay: LeafDecay = LEAF_DECAY,
    branch_decay: BranchDecay = BRANCH_DECAY,
    save_as: Annotated[
        str | None, typer.Option(metavar="NAME", help="Store the result under this new name.")
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Commit the steps as one revision, which undo reverts.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the steps as SVG, PNG or PDF.")
    ] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Forget the least coupled attribute, step by step. By default nothing stored changes.

    Example: fcagraph attenuate animals --keep 3 --save-as simple
    """
    from fcagraph.drawing.attenuation_plot import check_plot

    Decays.of(leaf_decay, branch_decay)
    if apply and (steps, keep, until_concepts) == (None, None, None):
        raise typer.BadParameter("--apply needs --steps, --keep or --until-concepts.")
    if plot:
        check_plot(plot)
    store = session.store
    if save_as is not None:
        check_names("lattice", [save_as])
        if save_as in store:
            raise DuplicateNameError(
                f"There already is a lattice {save_as!r} in {store.place}. "
                "Give --save-as another name, or drop that one first."
            )
    process = store[name].attenuate(
        steps, keep, until_concepts, protect or (), leaf_decay, branch_decay
    )
    for step in process:
        session.progress("Attenuating", step.step + 1, process.attributes)
    if plot:
        process.plot(plot)
    if save_as is not None and not consent["dry_run"]:
        saved = store.load(save_as, process.lattice()).info()
        notice(f"Stored {save_as!r} in {store.place}: {saved}.")
    if apply:
        notice("\n".join(map(printable, describe(session, name, process.apply(**consent)))))
    rows = [
        {
            "step": it.step,
            "deleted": it.deleted,
            "rule": it.rule,
            "coupling": it.coupling,
            "concepts": it.concepts,
            "links": it.links,
            "nodes": it.nodes,
            **({"couplings": it.couplings} if as_json or as_csv else {}),
        }
        for it in process.steps
    ]
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit, empty="No step was needed.")
