"""Print results to standard output, and notices and progress to standard error."""

import csv
import io
import json
import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.neo4j_values import simplified
from fcagraph.cli.tables import Page, plain
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.text import guard_formula, printable

if TYPE_CHECKING:
    import rich.progress

DEFAULT_LIMIT = 50
OUTPUT = "Output"

Json = Annotated[
    bool, typer.Option("--json", help="Print JSON, for programs.", rich_help_panel=OUTPUT)
]
Csv = Annotated[
    bool, typer.Option("--csv", help="Print CSV, for spreadsheets.", rich_help_panel=OUTPUT)
]
Limit = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help=f"Print this many rows. By default a table stops at {DEFAULT_LIMIT}, and JSON and CSV "
        "are whole. 0 prints every row, and shortens no list.",
        rich_help_panel=OUTPUT,
    ),
]


class Output:
    """What --limit, --json and --csv ask for. The default is a table with nothing left out."""

    def __init__(self, limit: int | None = 0, as_json: bool = False, as_csv: bool = False) -> None:
        self.limit, self.as_json, self.as_csv = limit, as_json, as_csv
        self.for_programs = as_json or as_csv
        self.page = Page(whole=limit == 0)

    @property
    def shown(self) -> int | None:
        """How many rows to print, or None for all."""
        if self.limit is None:
            return None if self.for_programs else DEFAULT_LIMIT
        return min(self.limit, sys.maxsize - 1) or None

    @property
    def fetched(self) -> int | None:
        """How many rows to fetch. The extra one tells `print_rows` that there are more."""
        return self.shown and self.shown + 1


class _Bar:
    """The progress bar. It is cleared before anything is printed, and the next update draws it."""

    _shown: "rich.progress.Progress | None" = None

    def update(self, stage: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.progress import Progress

        if (bar := self._shown) is None:
            console = Console(stderr=True)
            bar = self._shown = Progress(
                console=console, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            bar.add_task(stage)
        bar.update(bar.task_ids[0], description=stage, completed=done, total=total)
        bar.start()

    def clear(self) -> None:
        bar, self._shown = self._shown, None
        if bar is not None:
            bar.stop()


_bar = _Bar()


def prepare_streams() -> None:
    """Files and pipes get UTF-8 and LF on every system. A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def notice(message: str) -> None:
    _bar.clear()
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


class NoticeHandler(logging.Handler):
    """Shows the library's log as notices."""

    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def say(line: str) -> None:
    _bar.clear()
    print(printable(line))


def print_json(value: Any) -> None:
    _bar.clear()
    text = json.dumps(value, default=plain)
    # A query can return these two, but JSON has no such numbers, so they become strings.
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=str))
    print(text)


def print_rows(
    rows: Sequence[Any], output: Output | None = None, empty: str = "No rows.", cut: bool = True
) -> None:
    """Print results or dictionaries as a table, JSON or CSV, and say if some were left out.

    `empty` is the notice for no rows. With `cut=False` the limit does not apply to these rows.
    """
    _bar.clear()
    output = output or Output()
    shown = [
        simplified(row) if isinstance(row, Mapping) else plain(row)
        for row in rows[: output.shown if cut else None]
    ]
    if output.as_json:
        print_json(shown)
    elif not shown:
        notice(empty)
    elif output.as_csv:
        _print_csv(shown)
    else:
        for line in output.page.table(shown):
            print(line)
    if len(shown) < len(rows):
        notice(f"Showing the first {len(shown):,} rows. --limit N shows more, and --limit 0 all.")


def print_fields(record: Any, output: Output | None = None) -> None:
    """Print one result or dictionary as JSON, or with each field on a line of its own."""
    output = output or Output()
    if output.as_json:
        print_json(record)
        return
    values = record if isinstance(record, Mapping) else plain(record)
    for line in output.page.fields({name.replace("_", " "): it for name, it in values.items()}):
        say(line)


def _print_csv(rows: Sequence[Mapping[str, Any]]) -> None:
    # Older Pythons quote a cell that holds a lone CR only if the rows end in CR LF. So the writer
    # keeps that ending, and it is replaced as each row is printed.
    writer = csv.writer(SimpleNamespace(write=lambda line: print(line.removesuffix("\r\n"))))
    writer.writerow(map(_csv_cell, rows[0]))
    writer.writerows(map(_csv_cell, row.values()) for row in rows)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, default=plain, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return guard_formula(printable(value) if sys.stdout.isatty() else value)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Give a `Progress` that draws a temporary bar if standard error is a terminal."""
    try:
        yield _bar.update if sys.stderr.isatty() else silent
    finally:
        _bar.clear()
