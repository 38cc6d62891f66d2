"""The options that say how to read a file, for every command that reads one."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from fcagraph.cli.common_options import add_options


def _option(kind: Any, flag: str, metavar: str | None, text: str) -> Any:
    return Annotated[
        kind | None, typer.Option(flag, metavar=metavar, help=text, show_default=False)
    ]


_OPTIONS = {
    "as_": _option(
        str, "--as", "SHAPE", "table, cross, pairs, baskets, fimi, cxt, cex, slf, oal or json."
    ),
    "id_column": _option(
        str, "--id-column", "COLUMN", "The column that names the objects, or none to number them."
    ),
    "header": _option(bool, "--header/--no-header", None, "Whether row 1 names the columns."),
    "columns": _option(list[str], "--columns", "COLUMN,...", "Read only these columns."),
    "drop": _option(list[str], "--drop", "COLUMN,...", "Leave these columns out."),
    "sheet": _option(str, "--sheet", "NAME", "A workbook's sheet, by name or number."),
    "encoding": _option(str, "--encoding", "NAME", "The text encoding, such as cp1251."),
    "delimiter": _option(str, "--delimiter", "CHAR", "The separator of cells; also tab or space."),
    "object": _option(str, "--object", "COLUMN", "In pairs, the column of the objects."),
    "attribute": _option(
        list[str], "--attribute", "COLUMN,...", "In pairs, the columns that make up an attribute."
    ),
    "split": _option(
        list[str], "--split", "COLUMN[=SEP]", "Part cells such as a;b;c. SEP alone: every column."
    ),
    "scale": _option(
        list[str],
        "--scale",
        "COLUMN=KIND",
        "nominal, boolean, ordinal, interordinal or bins, as in age=bins:18,65 or "
        "size=ordinal:S,M,L. The column * is all. Repeat it for each column.",
    ),
    "negate": _option(bool, "--negate", None, "Add the opposite of each true/false column."),
    "missing": _option(
        list[str], "--missing", "TEXT", "A spelling of a missing value. Repeat it for each."
    ),
    "decimal": _option(str, "--decimal", "MARK", "The decimal mark, where 1,234 leaves it open."),
    "date_format": _option(str, "--date-format", "FORMAT", "How dates are written: %d/%m/%Y."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which gets those that were given as `reading`.

    Put it under `@app.command()`. The command calls `Context.read(file, **reading)`.
    """

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: arguments.pop(f"reading_{name}", None) for name in _OPTIONS}
        reading = {name: value for name, value in given.items() if value not in (None, [])}
        command(**arguments, reading=reading)

    options = {f"reading_{name}": option for name, option in _OPTIONS.items()}
    add_options(wrapper, command, "reading", options)
    return wrapper
