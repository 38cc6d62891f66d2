"""Write docs/commands.md from the commands' help: python scripts/make_reference.py"""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

from fcagraph.cli import make_app
from fcagraph.cli.common_options import SERVER
from fcagraph.cli.help_pages import READING, heading

PAGE = Path(__file__).parents[1] / "docs/commands.md"
INTRODUCTION = """# Commands

This page is made from `fcagraph COMMAND --help` by `python scripts/make_reference.py`.

Results go to standard output, and notices and progress to standard error. The exit code is 0 for \
success, 1 for a failure that is told in a sentence, and 2 for wrong usage. Tables \
[fit the terminal](limits.md#output-and-arguments), so programs should read `--json` or `--csv`.
"""
COMMON = """## Common options

Every command that uses a store takes the options that choose a server.
"""


def commands(group: Any) -> Iterator[tuple[str, str, Any]]:
    """Each command with its subject and its full name, such as `server stop`."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            for _, inner_name, inner in commands(command):
                yield command.rich_help_panel, f"{name} {inner_name}", inner
        else:
            yield command.rich_help_panel, name, command


def table(options: list[Any]) -> str:
    rows = []
    for option in options:
        flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
        default = "" if option.default in (None, False, True) else f" Default: {option.default}."
        rows.append(f"| {flags} | {option.help}{default}".replace(" | None", " |") + " |\n")
    return f"\n| option | meaning |\n|---|---|\n{''.join(rows)}" if rows else ""


def section(name: str, command: Any, shared: dict[str, dict[str, Any]]) -> str:
    """Describe one command. Its shared options are only named, and are added to `shared`."""
    own, also, arguments = [], {}, []
    for it in command.params:
        title = heading(it)
        if title == "Arguments":
            word = (it.metavar or it.name.upper()).strip("[]")
            arguments.append(word if it.required else f"[{word.replace(']', '')}]")
        elif title == "Options":
            own.append(it)
        else:
            shared.setdefault(title, {}).setdefault(it.name, it)
            if title == READING:
                also["the [reading options](#reading-options)"] = None
            elif title != SERVER:
                also[f"`{it.opts[0]}`"] = None
    text, _, example = inspect.cleandoc(command.help).partition("Example: ")
    usage = " ".join(["fcagraph", name, *arguments])
    return (
        f"### {name}\n\n`{usage}`\n\n{text.strip()}\n\n```sh\n{example.strip()}\n```\n{table(own)}"
        + (f"\nIt also takes {', '.join(also)}.\n" if also else "")
    )


def reference() -> str:
    subjects: dict[str, dict[str, str]] = {}
    shared: dict[str, dict[str, Any]] = {}
    for subject, name, command in commands(typer.main.get_command(make_app())):
        subjects.setdefault(subject, {})[name] = section(name, command, shared)
    contents, parts = "| to | use |\n|---|---|\n", []
    for subject, sections in subjects.items():
        links = ", ".join(f"[{name}](#{name.replace(' ', '-')})" for name in sections)
        contents += f"| {subject} | {links} |\n"
        parts += [f"## {subject}\n", *sections.values()]
    reading = table(list(shared.pop(READING).values()))
    parts.append(COMMON)
    parts += (f"### {title}\n{table(list(it.values()))}" for title, it in shared.items())
    return "\n".join([INTRODUCTION, contents, *parts, f"## Reading options\n{reading}"])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
