"""Commands that tell which attributes follow from which: implications and rules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from fcagraph.cli.common_options import Session, with_output
from fcagraph.cli.concept_commands import tell_threshold
from fcagraph.cli.lattice_choice import with_lattice
from fcagraph.cli.output import Output, notice, print_json, print_rows, say
from fcagraph.cli.tables import plain
from fcagraph.core.defaults import MIN_CONFIDENCE
from fcagraph.core.text import counted

if TYPE_CHECKING:
    from fcagraph.analysis.columns import Phrasing
    from fcagraph.analysis.implications import Implication
    from fcagraph.analysis.rule_request import TargetRule
    from fcagraph.queries.findings import Rule

app = typer.Typer()

MinSupport = Annotated[
    str | None,
    typer.Option(
        metavar="K|P%",
        help="List only what at least this many objects support. On an iceberg the default is "
        "its threshold.",
    ),
]


def _searching(flag: str, metavar: str | None, text: str, **settings: Any) -> Any:
    panel = "Searching for rules"
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel, **settings)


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
    readable = session.lattice.readable
    rows = [{"support": it.support} | _sides(it, readable) for it in basis[: output.fetched]]
    print_rows(rows, output, empty=empty)
    if basis:
        notice(f"{counted(len(basis), 'implication')} in all.")


@app.command()
@with_lattice
@with_output
def rules(
    session: Session,
    output: Output,
    min_support: Annotated[
        str | None,
        typer.Option(
            metavar="K|P%",
            help="List only rules that hold for at least this many objects. For an iceberg's basis "
            "the default is its threshold.",
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="The least share of a premise's objects for which its rule must hold. The default "
            f"is {MIN_CONFIDENCE} for the basis, and 0 in a search.",
        ),
    ] = None,
    then: Annotated[
        list[str] | None,
        _searching(
            "--then",
            "TARGET",
            "Conclude this attribute, each one of this column, or with 'not A' an absence. "
            "Repeat the option for more.",
        ),
    ] = None,
    if_: Annotated[
        list[str] | None,
        _searching(
            "--if", "NAME", "Every premise must have this attribute, or one of this column."
        ),
    ] = None,
    without: Annotated[
        list[str] | None,
        _searching("--without", "NAME", "Keep this attribute or column out of the premises."),
    ] = None,
    max_premise: Annotated[
        int | None,
        _searching(
            "--max-premise",
            "N",
            "Allow at most N attributes in a premise. A range counts once.",
            min=0,
        ),
    ] = None,
    min_lift: Annotated[
        float | None,
        _searching(
            "--min-lift",
            "X",
            "The conclusion must be X times as common as among all objects.",
            min=0,
        ),
    ] = None,
    sort: Annotated[
        Literal["support", "confidence", "lift", "leverage", "conviction"] | None,
        _searching(
            "--sort", None, "Put the best by this measure first. The default is confidence."
        ),
    ] = None,
    counterexamples: Annotated[
        bool, _searching("--counterexamples", None, "Name the objects for which each rule fails.")
    ] = False,
) -> None:
    """List the rules that nearly always hold, or that lead to a target.

    By default they are the Luxenburger basis, surest first. Any option of the search gives instead
    the rules with one conclusion that are surer than with any part of their premise.

    Example: fcagraph rules animals --then flies --sort leverage --limit 5
    """
    given = {
        "then": then or None,
        "if_": if_ or None,
        "without": without or None,
        "max_premise": max_premise,
        "min_lift": min_lift,
        "sort": sort,
        "counterexamples": counterexamples or None,
    }
    search: dict[str, Any] = {name: it for name, it in given.items() if it is not None}
    found: Sequence[Any] = session.lattice.rules(
        min_support=min_support, min_confidence=min_confidence, limit=output.fetched, **search
    )
    readable = session.lattice.readable
    if search:
        rows = [
            _for_programs(it) if output.for_programs else _for_people(it, sort, readable)
            for it in found
        ]
        print_rows(
            rows, output, empty="No premise within these limits makes a conclusion likelier."
        )
        return
    if not output.for_programs:
        found = [
            {"confidence": it.confidence, "support": it.support, "lift": it.lift}
            | _sides(it, readable)
            for it in found
        ]
    least = MIN_CONFIDENCE if min_confidence is None else min_confidence
    empty = f"No rule has a confidence of {least:g}. --min-confidence lowers that."
    print_rows(found, output, empty=empty)
    if min_support is None:
        tell_threshold(session, "Rules")


def _sides(rule: "Rule | Implication", readable: "Phrasing") -> dict[str, Any]:
    # A conclusion may be nothing but bounds that exclude nobody, and must still be shown.
    return {
        "premise": readable(rule.premise) or "(always)",
        "conclusion": (readable(rule.conclusion) or rule.conclusion)
        if rule.support
        else "(never occurs)",
    }


def _for_programs(rule: "TargetRule") -> dict[str, Any]:
    """JSON has no infinity, so a rule that always holds has no conviction there."""
    row: dict[str, Any] = plain(rule)
    if rule.counterexamples is None:
        del row["counterexamples"]
    return row if rule.counterexample_count else row | {"conviction": None}


def _for_people(rule: "TargetRule", sort: str | None, readable: "Phrasing") -> dict[str, Any]:
    measures = "confidence", "support", "lift", sort or "confidence"
    row = {name: getattr(rule, name) for name in measures} | {
        "p": _chance(rule.p_value),
        "corrected": _chance(rule.corrected_p_value),
        # A list would be shortened to fit, and a part of a premise is another rule.
        "premise": ", ".join(rule.conditions),
        "conclusion": readable(rule.conclusion),
    }
    return row if rule.counterexamples is None else row | {"except": rule.counterexamples}


def _chance(p_value: float) -> str:
    """A chance that is too small for a float would otherwise read as 0."""
    return f"{p_value:.2g}" if p_value >= 1e-99 else "<1e-99"
