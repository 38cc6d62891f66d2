"""The options that say how to read a file, for every command that reads one."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import typer

from fcagraph.cli.common_options import add_options, optional
from fcagraph.cli.output import notice
from fcagraph.errors import AmbiguousError

_OPTIONS = {
    "as_": optional(
        str,
        "--as",
        "SHAPE",
        "table, cross, pairs, baskets, fimi, cxt, cex, slf, oal, json or arff.",
    ),
    "id_column": optional(
        str, "--id-column", "COLUMN", "The column that names the objects, or none to number them."
    ),
    "header": optional(bool, "--header/--no-header", None, "Whether row 1 names the columns."),
    "header_rows": optional(int, "--header-rows", "N", "How many rows name the columns."),
    "skip": optional(int, "--skip", "N", "Pass over this many lines at the top."),
    "columns": optional(list[str], "--columns", "COLUMN,...", "Read only these columns."),
    "drop": optional(list[str], "--drop", "COLUMN,...", "Leave these columns out."),
    "sheet": optional(str, "--sheet", "NAME", "A workbook's sheet, by name or number."),
    "encoding": optional(str, "--encoding", "NAME", "The text encoding, such as cp1251."),
    "delimiter": optional(
        str, "--delimiter", "SEP", "The separator of cells; also tab, space or none."
    ),
    "quote": optional(
        str, "--quote", "CHAR", "What quotes a cell, or none if quotes are only text."
    ),
    "object": optional(
        list[str], "--object", "COLUMN,...", "In pairs, the columns that make up an object."
    ),
    "attribute": optional(
        list[str], "--attribute", "COLUMN,...", "In pairs, the columns that make up an attribute."
    ),
    "split": optional(
        list[str], "--split", "COLUMN[=SEP]", "Part cells such as a;b;c. SEP alone: every column."
    ),
    "scale": optional(
        list[str],
        "--scale",
        "COLUMN=KIND",
        "nominal, boolean, nonzero, ordinal, interordinal or bins, as in age=bins:18,65, "
        "fare=interordinal:deciles or size=ordinal:S,M,L. "
        "The column * is all. Repeat it for each column.",
    ),
    "negate": optional(bool, "--negate", None, "Add the opposite of each true/false column."),
    "missing": optional(
        list[str], "--missing", "TEXT", "A spelling of a missing value. Repeat it for each."
    ),
    "decimal": optional(str, "--decimal", "MARK", "The decimal mark, where 1,234 leaves it open."),
    "date_format": optional(str, "--date-format", "FORMAT", "How dates are written: %d/%m/%Y."),
    "recipe": optional(
        str, "--recipe", "FILE", "A TOML file of these options, as inspect saves it."
    ),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which gets those that were given as `reading`.

    Put it under `@app.command()`. The command calls `Context.read(file, **reading)`.
    """

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: arguments.pop(f"reading_{name}", None) for name in _OPTIONS}
        reading = {name: value for name, value in given.items() if value not in (None, [])}
        try:
            command(**arguments, reading=reading)
        except AmbiguousError as asked:
            # A command with --file and its own --attribute has other flags for pairs.
            renamed = "source_file" in arguments and "attributes" in arguments
            error = _with_column_flags(asked) if renamed else asked
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise error from None
            # Nothing has been stored, so the command can simply run again.
            command(**arguments, reading=_with_answer(reading, error))

    options = {f"reading_{name}": option for name, option in _OPTIONS.items()}
    add_options(wrapper, command, "reading", options)
    return wrapper


def _with_column_flags(error: AmbiguousError) -> AmbiguousError:
    """The same question, with --object-column and --attribute-column in its options."""
    message, candidates = str(error), []
    for candidate in error.candidates:
        words = [it + "-column" * (it in ("--object", "--attribute")) for it in candidate.options]
        old, new = (f". {shlex.join(it)}\n" for it in (candidate.options, words))
        message = message.replace(old, new)
        candidates.append(replace(candidate, options=words))
    return AmbiguousError(message, candidates)


def _with_answer(reading: dict[str, Any], error: AmbiguousError) -> dict[str, Any]:
    """Show the ways to read the file, and add the options of the one that the user picks."""
    notice(str(error))
    answers = {str(number): it for number, it in enumerate(error.candidates, 1)}
    answer = ""
    while answer not in answers:
        answer = typer.prompt(f"Which one, from 1 to {len(answers)}", err=True).strip()
    notice(f"Next time, add {shlex.join(answers[answer].options)}")
    chosen = answers[answer].keywords
    lists = {
        it: reading[it] + chosen[it]
        for it in ("drop", "scale", "split")
        if it in reading and it in chosen
    }
    return reading | chosen | lists
