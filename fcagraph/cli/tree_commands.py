"""Commands on the concept tree, on coupling, and on attenuation, which rests on both."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.common_options import (
    BranchDecay,
    LeafDecay,
    Session,
    with_consent,
    with_output,
)
from fcagraph.cli.edit_commands import describe
from fcagraph.cli.lattice_choice import with_lattice
from fcagraph.cli.output import Output, notice, print_rows
from fcagraph.core.defaults import BRANCH_DECAY, LEAF_DECAY
from fcagraph.core.names import check_names
from fcagraph.core.text import counted, printable
from fcagraph.errors import DuplicateNameError

if TYPE_CHECKING:
    from fcagraph.lattice.concept_tree import Explanation

app = typer.Typer()

_NO_TREE = "The tree is empty, since there are no objects."
_NAMES_IN_A_TREE, _NAMES_IN_A_PATH = 8, 3


@app.command()
@with_lattice
@with_output
def tree(
    session: Session,
    output: Output,
    root: Annotated[
        str | None, typer.Option("--root", metavar="ID", help="Start at the concept with this id.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=0, help="Go this many levels down.")] = None,
) -> None:
    """Show the concept tree, each node followed by its subtree.

    Example: fcagraph tree animals --depth 2
    """
    nodes = session.lattice.tree(root, depth, output.fetched)
    if output.for_programs:
        print_rows(nodes, output, empty=_NO_TREE)
        return
    rows = [
        {
            "label": "  " * (node.depth - nodes[0].depth)
            + (_label(node.label, _NAMES_IN_A_TREE, output) or "(root)"),
            **{
                field: getattr(node, field)
                for field in ("support", "depth", "degree", "kind", "id")
            },
        }
        for node in nodes
    ]
    print_rows(rows, output, empty=_NO_TREE)


@app.command()
@with_lattice
@with_output
def paths(
    session: Session,
    output: Output,
) -> None:
    """List the concept tree's paths from the root to each leaf.

    Example: fcagraph paths animals
    """
    found = session.lattice.paths(output.fetched)
    if output.for_programs:
        print_rows(found, output, empty=_NO_TREE)
        return
    rows = [
        {"support": it.support, "length": len(it.labels), "path": _path(it.labels, output)}
        for it in found
    ]
    print_rows(rows, output, empty=_NO_TREE)


@app.command()
@with_lattice
@with_output
def coupling(
    session: Session,
    output: Output,
    leaf_decay: LeafDecay = LEAF_DECAY,
    branch_decay: BranchDecay = BRANCH_DECAY,
    explain: Annotated[
        str | None,
        typer.Option(
            metavar="ATTRIBUTE", help="Show the shares that add up to this attribute's coupling."
        ),
    ] = None,
) -> None:
    """Rank the attributes by their coupling, strongest first.

    Example: fcagraph coupling animals
    """
    from fcagraph.lattice.concept_tree import Decays

    Decays.of(leaf_decay, branch_decay)
    if explain is not None:
        wanted = output.fetched
        found = session.lattice.explain_coupling(explain, leaf_decay, branch_decay, wanted)
        _print_explanation(found, output)
        return
    values = session.lattice.coupling(leaf_decay, branch_decay)
    rows = [{"attribute": attribute, "coupling": value} for attribute, value in values.items()]
    print_rows(rows, output)


def _print_explanation(found: "Explanation", output: Output) -> None:
    total = f"{found.coupling:,.6f}, the sum of {counted(found.term_count, 'share')} ψ · λ^L"
    notice(f"The coupling of {found.attribute!r} is {total}.")
    rows = [
        {
            "share": it.share,
            "ψ": it.psi,
            "λ": it.decay,
            "L": it.depth,
            "path": _path(it.path, output, it.depth),
        }
        for it in found.terms
    ]
    shown = found.terms if output.for_programs else rows
    print_rows(shown, output, empty="It is on no tree node.")


def _label(label: Sequence[str], most: int, output: Output) -> str:
    """Write a label as `a(d, f)`, with at most `most` names inside the brackets."""
    from fcagraph.lattice.concept_tree import label_text

    return label_text([label[0], output.page.some_names(label[1:], most)] if label[1:] else label)


def _path(labels: Sequence[Sequence[str]], output: Output, marked: int = 0) -> str:
    """Write a path as `a > b > c`. The node at depth `marked` is put in square brackets."""
    texts = [_label(label, _NAMES_IN_A_PATH, output) for label in labels]
    if marked:
        texts[marked - 1] = f"[{texts[marked - 1]}]"
    return " > ".join(texts) or "(root)"


def _count(text: str) -> object:
    return typer.Option(min=0, metavar="N", help=text)


@app.command()
@with_lattice
@with_consent
@with_output
def attenuate(
    session: Session,
    output: Output,
    consent: dict[str, Any],
    steps: Annotated[int | None, _count("Stop after this many steps.")] = None,
    keep: Annotated[int | None, _count("Stop when this many attributes are left.")] = None,
    until_concepts: Annotated[
        int | None, _count("Stop when at most this many concepts are left.")
    ] = None,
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
) -> None:
    """Simplify a lattice by deleting its least coupled attributes.

    Each step deletes one attribute. Nothing is stored unless you give --save-as or --apply.

    Example: fcagraph attenuate animals --keep 3 --save-as simple
    """
    from fcagraph.drawing.attenuation_plot import check_plot
    from fcagraph.lattice.concept_tree import Decays

    Decays.of(leaf_decay, branch_decay)
    if apply and (steps, keep, until_concepts) == (None, None, None):
        raise typer.BadParameter("--apply needs --steps, --keep or --until-concepts.")
    if plot:
        check_plot(plot)
    if save_as is not None:
        check_names("lattice", [save_as])
        store = session.store
        if save_as in store:
            raise DuplicateNameError(
                f"There already is a lattice {save_as!r} in {store.place}. "
                "Give --save-as another name, or drop that one first."
            )
    process = session.lattice.attenuate(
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
        change, name = process.apply(**consent), str(session.lattice.info().name)
        notice("\n".join(map(printable, describe(session, name, change))))
    rows = [
        {
            "step": it.step,
            "deleted": it.deleted,
            "rule": it.rule,
            "coupling": it.coupling,
            "concepts": it.concepts,
            "links": it.links,
            "nodes": it.nodes,
            **({"couplings": it.couplings} if output.for_programs else {}),
        }
        for it in process.steps
    ]
    print_rows(rows, output, empty="No step was needed.")
