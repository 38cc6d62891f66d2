"""Analysts' questions, gathered from their subjects."""

import typer

from fcagraph.cli import dependencies, library, navigation, roles

app = typer.Typer()
for subject in (navigation, dependencies, roles, library):
    app.add_typer(subject.app)
