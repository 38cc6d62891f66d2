"""Results go to standard output; notices and progress go to standard error."""

import csv
import io
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.values import simplified
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.text import guard_formula, printable

if TYPE_CHECKING:
    import rich.progress

DEFAULT_LIMIT = 50

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV, for spreadsheets.")]
Limit = Annotated[
    int | None,
    typer.Option(
        min=0,
        help=f"Rows to print, 0 for all. Tables stop at {DEFAULT_LIMIT}; JSON and CSV are whole.",
    ),
]


class _Bar:
    """The one progress bar. Whatever prints clears it first, and the next update draws it again."""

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


def plain(value: Any) -> Any:
    """A result record as a dictionary; anything else that JSON lacks, as text."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return str(value)


def print_json(value: Any) -> None:
    _bar.clear()
    text = json.dumps(value, default=plain)
    if (
        "NaN" in text or "Infinity" in text
    ):  # A query can return these, but JSON has no such number.
        text = json.dumps(json.loads(text, parse_constant=str))
    print(text)


def row_limit(limit: int | None, for_programs: bool) -> int | None:
    """How many rows `--limit` asks for; None is all."""
    if limit is None:
        return None if for_programs else DEFAULT_LIMIT
    return min(limit, sys.maxsize - 1) or None


def fetch_limit(limit: int | None, for_programs: bool) -> int | None:
    """How many rows to fetch: one more than is shown, so that `print_rows` can state the cut."""
    shown = row_limit(limit, for_programs)
    return shown and shown + 1


def print_rows(
    rows: Sequence[Any],
    *,
    as_json: bool = False,
    as_csv: bool = False,
    limit: int | None = 0,
    empty: str = "No rows.",
) -> None:
    """Print records or dictionaries as a table, JSON or CSV, and state any cut."""
    _bar.clear()
    shown = [
        simplified(row) if isinstance(row, Mapping) else plain(row)
        for row in rows[: row_limit(limit, as_json or as_csv)]
    ]
    if as_json:
        print_json(shown)
    elif not shown:
        notice(empty)
    elif as_csv:
        _print_csv(shown)
    else:
        _print_table(shown)
    if len(shown) < len(rows):
        notice(f"Showing the first {len(shown):,} rows. --limit N shows more, and --limit 0 all.")


def print_fields(record: Any, *, as_json: bool = False) -> None:
    """Print one record, a field to a line."""
    if as_json:
        print_json(record)
        return
    values = record if isinstance(record, Mapping) else plain(record)
    width = max(map(len, values))
    for name, value in values.items():
        say(f"{name.replace('_', ' '):{width}}  {_cell(value)}".rstrip())


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.6e}" if 0 < abs(value) < 1e-6 else f"{value:,.6f}"
        case list() | tuple() if not any(isinstance(it, list | dict | None) for it in value):
            return ", ".join(map(_cell, value))
        case list() | tuple() | dict():
            return json.dumps(value, default=plain, ensure_ascii=False)
    return str(value)


def _print_csv(rows: Sequence[Mapping[str, Any]]) -> None:
    # Older Pythons quote a cell with a lone CR only if rows end in CR LF. So they do, until here.
    writer = csv.writer(SimpleNamespace(write=lambda line: print(line.removesuffix("\r\n"))))
    writer.writerow(map(_csv_cell, rows[0]))
    writer.writerows(map(_csv_cell, row.values()) for row in rows)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, default=plain, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return guard_formula(printable(value) if sys.stdout.isatty() else value)


def _print_table(rows: Sequence[Mapping[str, Any]]) -> None:
    from rich.cells import cell_len

    def column(name: str) -> Iterable[str]:
        cells = [printable(name), *(printable(_cell(row[name])) for row in rows)]
        width = max(map(cell_len, cells))
        numeric = any(type(row[name]) in (int, float) for row in rows)
        for cell in cells:
            padding = " " * (width - cell_len(cell))
            yield padding + cell if numeric else cell + padding

    for line in zip(*map(column, rows[0]), strict=True):
        print("  ".join(line).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A `Progress` that draws a passing bar, if standard error is a terminal."""
    try:
        yield _bar.update if sys.stderr.isatty() else silent
    finally:
        _bar.clear()
