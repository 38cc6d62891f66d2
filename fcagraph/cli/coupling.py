"""Commands on the concept tree."""

from collections.abc import Sequence
from typing import Annotated

import typer

from fcagraph.cli.options import BranchDecay, LeafDecay, Name, Session, with_session
from fcagraph.cli.output import Csv, Json, Limit, fetch_limit, notice, print_rows
from fcagraph.core.text import counted
from fcagraph.lattice.concept_tree import BRANCH_DECAY, LEAF_DECAY, Decays, Explanation, label_text

app = typer.Typer()

_NO_TREE = "The tree is empty, since there are no objects."


@app.command()
@with_session
def tree(
    session: Session,
    name: Name,
    root: Annotated[
        str | None, typer.Option("--root", metavar="ID", help="Start at the concept with this id.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=0, help="Go this many levels down.")] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Show the concept tree, each node followed by its subtree.

    Example: fcagraph tree animals --depth 2
    """
    nodes = session.store[name].tree(root, depth, fetch_limit(limit, as_json or as_csv))
    if as_json or as_csv:
        print_rows(nodes, as_json=as_json, as_csv=as_csv, limit=limit, empty=_NO_TREE)
        return
    rows = [
        {
            "label": "  " * (node.depth - nodes[0].depth) + (label_text(node.label) or "(root)"),
            **{
                field: getattr(node, field)
                for field in ("support", "depth", "degree", "kind", "id")
            },
        }
        for node in nodes
    ]
    print_rows(rows, limit=limit, empty=_NO_TREE)


@app.command()
@with_session
def paths(
    session: Session, name: Name, limit: Limit = None, as_json: Json = False, as_csv: Csv = False
) -> None:
    """List the concept tree's paths from the root to each leaf.

    Example: fcagraph paths animals
    """
    found = session.store[name].paths(fetch_limit(limit, as_json or as_csv))
    if as_json or as_csv:
        print_rows(found, as_json=as_json, as_csv=as_csv, limit=limit, empty=_NO_TREE)
        return
    rows = [
        {"support": it.support, "length": len(it.labels), "path": _path(it.labels)} for it in found
    ]
    print_rows(rows, limit=limit, empty=_NO_TREE)


@app.command()
@with_session
def coupling(
    session: Session,
    name: Name,
    leaf_decay: LeafDecay = LEAF_DECAY,
    branch_decay: BranchDecay = BRANCH_DECAY,
    explain: Annotated[
        str | None,
        typer.Option(metavar="ATTRIBUTE", help="Show the nodes and paths that its value sums."),
    ] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank the attributes by their coupling in the concept tree, strongest first.

    Example: fcagraph coupling animals
    """
    Decays.of(leaf_decay, branch_decay)
    if explain is not None:
        wanted = fetch_limit(limit, as_json or as_csv)
        found = session.store[name].explain_coupling(explain, leaf_decay, branch_decay, wanted)
        _print_explanation(found, limit, as_json, as_csv)
        return
    values = session.store[name].coupling(leaf_decay, branch_decay)
    rows = [{"attribute": attribute, "coupling": value} for attribute, value in values.items()]
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit)


def _print_explanation(found: Explanation, limit: int | None, as_json: bool, as_csv: bool) -> None:
    total = f"{found.coupling:,.6f}, the sum of {counted(found.term_count, 'share')} ψ · λ^L"
    notice(f"The coupling of {found.attribute!r} is {total}.")
    rows = [
        {
            "share": it.share,
            "ψ": it.psi,
            "λ": it.decay,
            "L": it.depth,
            "path": _path(it.path, it.depth),
        }
        for it in found.terms
    ]
    shown = found.terms if as_json or as_csv else rows
    print_rows(shown, as_json=as_json, as_csv=as_csv, limit=limit, empty="It is on no tree node.")


def _path(labels: Sequence[Sequence[str]], marked: int = 0) -> str:
    """The node at depth `marked` is put in brackets."""
    texts = [label_text(label) for label in labels]
    if marked:
        texts[marked - 1] = f"[{texts[marked - 1]}]"
    return " > ".join(texts) or "(root)"
