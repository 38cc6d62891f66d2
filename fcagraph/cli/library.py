"""Commands on the library of Cypher queries."""

from pathlib import Path
from typing import Annotated

import typer

from fcagraph.cli.options import Name, Parameters, Session, parse_parameters, with_session
from fcagraph.cli.output import Csv, Json, Limit, fetch_limit, print_rows, say
from fcagraph.core.text import counted

app = typer.Typer()


@app.command()
def queries(
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write them out, with sample :param lines.")
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the library of queries, which run unchanged in any Neo4j client.

    Example: fcagraph queries --export my-queries
    """
    from fcagraph.store import library

    if export is not None:
        say(f"Wrote {counted(len(library.export(export)), 'query', 'queries')} to {export}.")
        return
    rows = [{"name": it.name, "purpose": it.purpose} for it in library.queries()]
    if as_json or as_csv:
        print_rows(library.queries(), as_json=as_json, as_csv=as_csv)
    else:
        print_rows(rows)


@app.command()
@with_session
def query(
    session: Session,
    name: Name,
    which: Annotated[str, typer.Argument(metavar="QUERY", help="A name from fcagraph queries.")],
    parameters: Parameters = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print it with its :param lines, and do not run it.")
    ] = False,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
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
    if chosen.limits_rows and (wanted := fetch_limit(limit, as_json or as_csv)):
        values.setdefault("limit", wanted)
    rows = session.store[name].query(which, **values)
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit)
