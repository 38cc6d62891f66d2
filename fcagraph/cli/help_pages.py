"""Help pages that list commands and options under headings.

Typer can do this only with Rich, which is slow to import. These classes take the headings from
the same setting, `rich_help_panel`, and print them as plain text.
"""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup

READING = "Reading a file"


class CommandsBySubject(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: dict[str, Any] = dict(self.commands)
        width = max(map(len, commands))
        rows = (
            (it.rich_help_panel or "Commands", (name.ljust(width), it.help.partition("\n")[0]))
            for name, it in commands.items()
        )
        _write_sections(formatter, rows)


class OptionsByPurpose(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = [(heading(it), it.get_help_record(ctx)) for it in self.get_params(ctx)]
        # What is particular to this command comes before the options that many commands share.
        rows.sort(key=lambda row: (row[0] != "Arguments", row[0] != "Options"))
        _write_sections(formatter, ((title, row) for title, row in rows if row))


def heading(parameter: Any) -> str:
    """The heading under which an argument or option is listed."""
    if parameter.param_type_name == "argument":
        return "Arguments"
    default = READING if parameter.name.startswith("reading_") else "Options"
    return getattr(parameter, "rich_help_panel", None) or default


def _write_sections(formatter: Any, rows: Iterable[tuple[str, tuple[str, str]]]) -> None:
    sections: dict[str, list[tuple[str, str]]] = {}
    for title, row in rows:
        sections.setdefault(title, []).append(row)
    for title, section in sections.items():
        with formatter.section(title):
            formatter.write_dl(section)
