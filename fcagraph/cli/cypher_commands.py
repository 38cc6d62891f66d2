"""Commands that run Cypher: the queries of the library, and the user's own."""

from pathlib import Path
from typing import Annotated

import typer

from fcagraph.cli.common_options import (
    Name,
    Parameters,
    Session,
    parse_parameters,
    with_output,
    with_session,
)
from fcagraph.cli.output import Csv, Json, Output, print_rows, say
from fcagraph.core.text import counted

app = typer.Typer()


@app.command()
def queries(
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write the queries to this folder, with sample :param lines."
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the library's queries, which run in any Neo4j client.

    Example: fcagraph queries --export my-queries
    """
    from fcagraph.store import library

    if export is not None:
        say(f"Wrote {counted(len(library.export(export)), 'query', 'queries')} to {export}.")
        return
    rows = [{"name": it.name, "purpose": it.purpose} for it in library.queries()]
    if as_json or as_csv:
        print_rows(library.queries(), Output(as_json=as_json, as_csv=as_csv))
    else:
        print_rows(rows)


@app.command()
@with_session
@with_output
def query(
    session: Session,
    output: Output,
    name: Name,
    which: Annotated[
        str, typer.Argument(metavar="QUERY", help="A name that fcagraph queries lists.")
    ],
    parameters: Parameters = None,
    show: Annotated[
        bool,
        typer.Option("--show", help="Print the query with its :param lines instead of running it."),
    ] = False,
) -> None:
    """Run a query of the library.

    Example: fcagraph query animals extent --param 'attributes=["swims", "fur"]'
    """
    from fcagraph.store import library

    values, chosen = parse_parameters(parameters), library.query(which)
    for key, _, text in (pair.partition("=") for pair in parameters or ()):
        if key in library.NAMING and not isinstance(values[key], str | list):
            values[key] = text  # As JSON, the name 1.10 would become 1.1.
    if show:
        print(session.store[name].query_text(which, **values), end="")
        return
    if chosen.limits_rows and (wanted := output.fetched):
        values.setdefault("limit", wanted)
    rows = session.store[name].query(which, **values)
    print_rows(rows, output)


@app.command()
@with_session
@with_output
def cypher(
    session: Session,
    output: Output,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A query that only reads.")],
    lattice: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Set $key and $name to those of this lattice."),
    ] = None,
    parameters: Parameters = None,
) -> None:
    """Run a Cypher query of your own, in read mode.

    Read mode stops a query from changing the graph, and nothing more. With LOAD CSV it can still
    send what it reads to any address, so run only queries that you trust.

    Example: fcagraph cypher 'MATCH (l:ConceptLattice) RETURN l.name, l.concepts'
    """
    values, wanted = parse_parameters(parameters), output.fetched
    rows = session.store.cypher(query, values, lattice, wanted, raw=True)
    print_rows(rows, output)
