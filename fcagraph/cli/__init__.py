"""The `fcagraph` command. Modules here import the library inside their commands, to start fast."""

import atexit
import errno
import gc
import io
import logging
import sys
from contextlib import suppress

import typer

from fcagraph.cli import (
    attenuation,
    drawing,
    edits,
    explorer,
    export,
    files,
    lattices,
    questions,
    server,
    tree,
)
from fcagraph.cli.output import NoticeHandler, notice
from fcagraph.errors import FcaGraphError
from fcagraph.reporting import log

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
    tree,
    edits,
    questions,
    attenuation,
    export,
    drawing,
    explorer,
    server,
):
    app.add_typer(subject.app)


def _show_whole_summaries(group: typer.Typer) -> None:
    """The list of commands would otherwise cut each summary off at the terminal's edge."""
    for command in group.registered_commands:
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
    for part in group.registered_groups:
        _show_whole_summaries(part.typer_instance or typer.Typer())


_show_whole_summaries(app)


def main() -> None:
    """Run a command, and tell an expected failure in a sentence."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Imports make many objects and no garbage. Collecting them, at the exit too, takes a quarter
    # of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    handler = NoticeHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        app(prog_name="fcagraph")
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
