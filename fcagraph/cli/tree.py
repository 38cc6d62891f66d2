"""Commands on the concept tree."""

from typing import Annotated

import typer

from fcagraph.cli.options import BranchDecay, LeafDecay, Name, Session, with_session
from fcagraph.cli.output import Csv, Json, Limit, fetch_limit, print_rows
from fcagraph.records import label_text
from fcagraph.tree import BRANCH_DECAY, LEAF_DECAY, check_decays

app = typer.Typer()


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
    empty = "The tree is empty, since there are no objects."
    if as_json or as_csv:
        print_rows(nodes, as_json=as_json, as_csv=as_csv, limit=limit, empty=empty)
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
    print_rows(rows, limit=limit, empty=empty)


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
        print_rows(found, as_json=as_json, as_csv=as_csv, limit=limit)
        return
    rows = [
        {"support": it.support, "length": len(it.labels), "path": it.text(" > ") or "(root)"}
        for it in found
    ]
    print_rows(rows, limit=limit)


@app.command()
@with_session
def coupling(
    session: Session,
    name: Name,
    leaf_decay: LeafDecay = LEAF_DECAY,
    branch_decay: BranchDecay = BRANCH_DECAY,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank the attributes by their coupling in the concept tree, strongest first.

    Example: fcagraph coupling animals
    """
    check_decays(leaf_decay, branch_decay)
    values = session.store[name].coupling(leaf_decay, branch_decay)
    rows = [{"attribute": attribute, "coupling": value} for attribute, value in values.items()]
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit)
