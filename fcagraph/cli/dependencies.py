"""Commands on what follows from what: implications and rules."""

from typing import Annotated

import typer

from fcagraph.cli.navigation import few, tell_threshold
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
    say,
)
from fcagraph.core.text import counted
from fcagraph.queries.findings import MIN_CONFIDENCE

app = typer.Typer()

MinSupport = Annotated[
    str | None,
    typer.Option(metavar="K|P%", help="At least this many objects. An iceberg's threshold if any."),
]


@app.command()
@with_session
def implies(
    session: Session,
    name: Name,
    conclusion: Annotated[
        list[str],
        typer.Option(
            "--then",
            "--conclusion",
            metavar="ATTRIBUTE",
            help="Of the conclusion; may be repeated.",
        ),
    ],
    premise: Annotated[
        list[str] | None,
        typer.Option(
            "--if", "--premise", metavar="ATTRIBUTE", help="Of the premise; may be repeated."
        ),
    ] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Tell whether some attributes imply others, and list the counterexamples.

    Example: fcagraph implies animals --if "lays eggs" --then feathers
    """
    shown = row_limit(limit, as_json or as_csv)
    verdict = session.store[name].implies(premise or (), conclusion, limit=shown)
    count, objects = verdict.counterexample_count, counted(verdict.support, "object")
    if count:
        answer = f"No: it fails for {count:,} of the {objects} with the premise."
    elif verdict.support:
        answer = f"Yes: it holds for the {objects} with the premise."
    else:
        answer = "Yes, but only because no object has the premise."
    if as_json:
        print_json(verdict)
    else:
        (notice if as_csv else say)(answer)
        if count:
            print_rows(verdict.counterexamples, as_csv=as_csv)
    if len(verdict.counterexamples) < count:
        notice(f"Showing the first {shown:,} counterexamples. --limit 0 shows all.")


@app.command()
@with_session
def implications(
    session: Session,
    name: Name,
    min_support: MinSupport = None,
    max_premise: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="At most N attributes in the premise.")
    ] = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the Duquenne-Guigues basis, from which all implications that hold follow.

    Example: fcagraph implications animals --min-support 1 --max-premise 2
    """
    basis = session.store[name].implications(min_support=min_support, max_premise=max_premise)
    empty = "No implication holds within these limits."
    if as_json or as_csv:
        print_rows(basis, as_json=as_json, as_csv=as_csv, limit=limit, empty=empty)
        return
    rows = [
        {
            "support": it.support,
            "premise": it.premise or "(always)",
            "conclusion": few(it.conclusion, 12) if it.support else "(never occurs)",
        }
        for it in basis[: fetch_limit(limit, False)]
    ]
    print_rows(rows, limit=limit, empty=empty)
    if basis:
        notice(f"{counted(len(basis), 'implication')} in all.")


@app.command()
@with_session
def rules(
    session: Session,
    name: Name,
    min_support: MinSupport = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="The least share for which a rule holds.")
    ] = MIN_CONFIDENCE,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the rules that nearly hold (the Luxenburger basis), surest first.

    Example: fcagraph rules animals --min-confidence 0.6 --min-support 2
    """
    found = session.store[name].rules(
        min_support=min_support,
        min_confidence=min_confidence,
        limit=fetch_limit(limit, as_json or as_csv),
    )
    rows = list(map(plain, found))
    if not (as_json or as_csv):
        numbers = dict.fromkeys(("confidence", "support", "lift"))
        rows = [numbers | row | {"premise": row["premise"] or "(always)"} for row in rows]
    empty = f"No rule has a confidence of {min_confidence:g}. --min-confidence lowers that."
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit, empty=empty)
    if min_support is None:
        tell_threshold(session, name, "Rules")
