"""Commands that tell which attributes follow from which: implications and rules."""

from typing import Annotated

import typer

from fcagraph.cli.common_options import Session, with_output
from fcagraph.cli.concept_commands import tell_threshold
from fcagraph.cli.lattice_choice import with_lattice
from fcagraph.cli.output import Output, notice, print_json, print_rows, say
from fcagraph.cli.tables import plain
from fcagraph.core.text import counted
from fcagraph.queries.findings import MIN_CONFIDENCE

app = typer.Typer()

MinSupport = Annotated[
    str | None,
    typer.Option(
        metavar="K|P%",
        help="List only what at least this many objects support. On an iceberg the default is "
        "its threshold.",
    ),
]


@app.command()
@with_lattice
@with_output
def implies(
    session: Session,
    output: Output,
    conclusion: Annotated[
        list[str],
        typer.Option(
            "--then",
            "--conclusion",
            metavar="ATTRIBUTE",
            help="An attribute of the conclusion. Repeat the option for more.",
        ),
    ],
    premise: Annotated[
        list[str] | None,
        typer.Option(
            "--if",
            "--premise",
            metavar="ATTRIBUTE",
            help="An attribute of the premise. Repeat the option for more.",
        ),
    ] = None,
) -> None:
    """Tell whether attributes imply others, with counterexamples.

    Example: fcagraph implies animals --if "lays eggs" --then feathers
    """
    shown = output.shown
    verdict = session.lattice.implies(premise or (), conclusion, limit=shown)
    count, objects = verdict.counterexample_count, counted(verdict.support, "object")
    if count:
        answer = f"No: it fails for {count:,} of the {objects} with the premise."
    elif verdict.support:
        answer = f"Yes: it holds for the {objects} with the premise."
    else:
        answer = "Yes, but only because no object has the premise."
    if output.as_json:
        print_json(verdict)
    else:
        (notice if output.as_csv else say)(answer)
        if count:
            print_rows(verdict.counterexamples, output)
    if len(verdict.counterexamples) < count:
        notice(f"Showing the first {shown:,} counterexamples. --limit 0 shows all.")


@app.command()
@with_lattice
@with_output
def implications(
    session: Session,
    output: Output,
    min_support: MinSupport = None,
    max_premise: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Allow at most N attributes in a premise."),
    ] = None,
) -> None:
    """List the implications that always hold.

    They are the Duquenne-Guigues basis, from which every other implication that holds follows.

    Example: fcagraph implications animals --min-support 1 --max-premise 2
    """
    basis = session.lattice.implications(min_support=min_support, max_premise=max_premise)
    empty = "No implication holds within these limits."
    if output.for_programs:
        print_rows(basis, output, empty=empty)
        return
    rows = [
        {
            "support": it.support,
            "premise": it.premise or "(always)",
            "conclusion": it.conclusion if it.support else "(never occurs)",
        }
        for it in basis[: output.fetched]
    ]
    print_rows(rows, output, empty=empty)
    if basis:
        notice(f"{counted(len(basis), 'implication')} in all.")


@app.command()
@with_lattice
@with_output
def rules(
    session: Session,
    output: Output,
    min_support: MinSupport = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            help="The least share of a premise's objects for which its rule must hold.",
        ),
    ] = MIN_CONFIDENCE,
) -> None:
    """List the rules that nearly always hold, surest first.

    They are the Luxenburger basis.

    Example: fcagraph rules animals --min-confidence 0.6 --min-support 2
    """
    found = session.lattice.rules(
        min_support=min_support,
        min_confidence=min_confidence,
        limit=output.fetched,
    )
    rows = list(map(plain, found))
    if not (output.for_programs):
        numbers = dict.fromkeys(("confidence", "support", "lift"))
        rows = [numbers | row | {"premise": row["premise"] or "(always)"} for row in rows]
    empty = f"No rule has a confidence of {min_confidence:g}. --min-confidence lowers that."
    print_rows(rows, output, empty=empty)
    if min_support is None:
        tell_threshold(session, "Rules")
