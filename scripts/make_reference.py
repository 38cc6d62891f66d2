"""Write docs/commands.md from the commands' help: python scripts/make_reference.py"""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

from fcagraph.cli import app

PAGE = Path(__file__).parents[1] / "docs/commands.md"
SERVER_OPTIONS = ("uri", "database", "env_file")
OUTPUT_OPTIONS = ("as_json", "as_csv", "yes", "allow", "dry_run")
INTRODUCTION = """# Commands

Made from `fcagraph COMMAND --help` by `python scripts/make_reference.py`.

Results go to standard output, and notices and progress to standard error. The exit code is 0 for \
success, 1 for a failure that is told in a sentence, and 2 for wrong usage.
"""


def commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def table(options: list[Any]) -> str:
    rows = []
    for option in options:
        flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
        default = "" if option.default in (None, False, True) else f" Default: {option.default}."
        rows.append(f"| {flags} | {option.help}{default}".replace(" | None", " |") + " |\n")
    return f"\n| option | meaning |\n|---|---|\n{''.join(rows)}" if rows else ""


def reference() -> str:
    sections, shared, reading = [], {}, {}
    for name, command in commands(typer.main.get_command(app)):
        own, also, arguments = [], {}, []
        for it in command.params:
            if it.param_type_name == "argument":
                word = (it.metavar or it.name.upper()).strip("[]")
                arguments.append(word if it.required else f"[{word.replace(']', '')}]")
            elif it.name.startswith("reading_"):
                reading[it.name], also["the [reading options](#reading-options)"] = it, None
            elif it.name in SERVER_OPTIONS + OUTPUT_OPTIONS or "Tables stop" in (it.help or ""):
                shared.setdefault(it.name, it)
                also |= {} if it.name in SERVER_OPTIONS else {f"`{it.opts[0]}`": None}
            else:
                own.append(it)
        text, _, example = inspect.cleandoc(command.help).partition("Example: ")
        section = f"## {name}\n\n`{' '.join(['fcagraph', name, *arguments])}`\n\n{text.strip()}\n"
        section += f"\n```sh\n{example.strip()}\n```\n{table(own)}"
        sections.append(section + (f"\nAlso {', '.join(also)}.\n" if also else ""))
    common = (
        "## Common options\n\nEvery command that uses a store takes those that select a server.\n"
    )
    sections.insert(0, common + table(list(shared.values())))
    sections.append("## Reading options\n" + table(list(reading.values())))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
