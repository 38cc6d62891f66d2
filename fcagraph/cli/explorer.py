"""The command that opens the explorer."""

from contextlib import suppress
from typing import Annotated

import typer

from fcagraph.cli.options import Name, Session, with_session
from fcagraph.cli.output import notice

app = typer.Typer()


@app.command()
@with_session
def explore(
    session: Session,
    name: Name,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")
    ] = 0,
    open_it: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page in your web browser.")
    ] = True,
) -> None:
    """Browse a lattice of any size in a local, read-only web page.

    Example: fcagraph explore animals
    """
    import webbrowser

    from fcagraph.explorer import Explorer

    with Explorer(session.store[name], port) as explorer, suppress(KeyboardInterrupt):
        print(explorer.url, flush=True)
        notice(f"Exploring {name} at that address. Ctrl-C stops.")
        if open_it:
            webbrowser.open(explorer.launch_url)
        explorer.wait()
