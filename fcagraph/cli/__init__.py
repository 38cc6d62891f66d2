"""The `fcagraph` command. Modules here import the library inside their commands, to start fast."""

import logging
import sys

import typer

from fcagraph.cli import files, server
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
for subject in (files, server):
    app.add_typer(subject.app)


def main() -> None:
    """Run a command, and tell an expected failure in a sentence."""
    log.addHandler(NoticeHandler())
    log.setLevel(logging.INFO)
    try:
        app(prog_name="fcagraph")
    except FcaGraphError as error:
        notice(str(error))
        sys.exit(1)
