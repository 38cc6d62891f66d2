"""The `fcagraph` command.

Each command imports the library only when it runs, so that `--help` starts quickly.
"""

import atexit
import errno
import gc
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import typer

from fcagraph.cli import (
    concept_commands,
    cypher_commands,
    edit_commands,
    files,
    history_commands,
    picture_commands,
    role_commands,
    rule_commands,
    server_commands,
    store_commands,
    tree_commands,
)
from fcagraph.cli.help_pages import CommandsBySubject, OptionsByPurpose
from fcagraph.cli.output import NoticeHandler, notice, prepare_streams
from fcagraph.core.reporting import log
from fcagraph.core.wording import for_command_line
from fcagraph.errors import FcaGraphError

# The help and docs/commands.md list the commands under these headings. A command joins a subject
# by `@app.command()` in that subject's module.
SUBJECTS = {
    "Load and manage lattices": (files, store_commands),
    "Edit a lattice": (edit_commands,),
    "Look back, and go back": (history_commands,),
    "Find concepts": (concept_commands,),
    "Find implications and rules": (rule_commands,),
    "Find roles and similar objects": (role_commands,),
    "Study the concept tree": (tree_commands,),
    "Look at a lattice": (picture_commands,),
    "Query in Cypher": (cypher_commands,),
    "Run the local Neo4j": (server_commands,),
}

app = typer.Typer(
    cls=CommandsBySubject,
    help="Store concept lattices in Neo4j, keep them current, and query them.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _expanding_home(command: Callable[..., Any]) -> Callable[..., Any]:
    """Expand a ~ at the start of a path, since the shells of Windows do not."""

    @wraps(command)
    def wrapper(**arguments: Any) -> Any:
        for name, value in arguments.items():
            if isinstance(value, Path):
                # Path.expanduser fails on a name such as ~draft.csv.
                arguments[name] = Path(os.path.expanduser(value))  # noqa: PTH111
        return command(**arguments)

    return wrapper


def _prepare(commands: typer.Typer, subject: str) -> None:
    """Put commands under their subject's heading, and give them what all commands have."""
    for command in commands.registered_commands:
        command.rich_help_panel, command.cls = subject, OptionsByPurpose
        command.callback = command.callback and _expanding_home(command.callback)
    for group in commands.registered_groups:
        group.rich_help_panel, group.cls = subject, CommandsBySubject
        _prepare(group.typer_instance or typer.Typer(), "Commands")


for _subject, _modules in SUBJECTS.items():
    for _module in _modules:
        _prepare(_module.app, _subject)
        app.add_typer(_module.app)


def main() -> None:
    """Run a command. An expected failure is reported in a sentence, without a traceback."""
    prepare_streams()
    # Imports create many objects but no garbage. Searching them for garbage, during the run and at
    # exit, would take a quarter of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    handler = NoticeHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        # On Windows, Typer would expand *, ~ and %X% in every argument, even in names and Cypher.
        with for_command_line():
            app(prog_name="fcagraph", windows_expand_args=False)
    except FcaGraphError as error:
        with for_command_line():
            notice(str(error))
        sys.exit(1)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        notice("The disk is full, so the output is incomplete. Free some space.")
        with suppress(OSError):
            sys.stdout.close()
        sys.exit(1)
    finally:
        log.removeHandler(handler)
