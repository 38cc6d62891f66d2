"""The `fcagraph` command. Modules here import the library inside their commands, to start fast."""

import atexit
import errno
import gc
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import typer
from typer.models import CommandInfo

from fcagraph.cli import (
    attenuation,
    coupling,
    drawing,
    edits,
    explorer,
    export,
    files,
    lattices,
    questions,
    server,
)
from fcagraph.cli.output import NoticeHandler, notice, prepare_streams
from fcagraph.core.reporting import log
from fcagraph.core.wording import for_command_line
from fcagraph.errors import FcaGraphError

app = typer.Typer(
    help="Store concept lattices in Neo4j, keep them current, and query them.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for subject in (
    lattices,
    files,
    coupling,
    edits,
    questions,
    attenuation,
    export,
    drawing,
    explorer,
    server,
):
    app.add_typer(subject.app)


def _commands(group: typer.Typer) -> Iterator[CommandInfo]:
    yield from group.registered_commands
    for part in group.registered_groups:
        yield from _commands(part.typer_instance or typer.Typer())


def _expanding_home(command: Callable[..., Any]) -> Callable[..., Any]:
    """Let a path start with ~, which the shells of Windows pass on as it is."""

    @wraps(command)
    def wrapper(**arguments: Any) -> Any:
        for name, value in arguments.items():
            if isinstance(value, Path):
                # Path.expanduser fails on a name such as ~draft.csv.
                arguments[name] = Path(os.path.expanduser(value))  # noqa: PTH111
        return command(**arguments)

    return wrapper


for _command in _commands(app):
    # The list of commands would otherwise cut each summary off at the terminal's edge.
    _command.short_help = (_command.callback.__doc__ or "").partition("\n")[0]
    _command.callback = _command.callback and _expanding_home(_command.callback)


def main() -> None:
    """Run a command, and tell an expected failure in a sentence."""
    prepare_streams()
    # Imports make many objects and no garbage. Collecting them, at the exit too, takes a quarter
    # of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    handler = NoticeHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        # On Windows, Typer would expand *, ~ and %X% in every argument, names and Cypher too.
        with for_command_line():
            app(prog_name="fcagraph", windows_expand_args=False)
    except FcaGraphError as error:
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
