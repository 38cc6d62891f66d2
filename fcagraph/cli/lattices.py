"""Commands on whole lattices: load, list, describe, check and drop."""

import sys
from typing import Annotated, Any, cast

import typer

from fcagraph.cli.options import (
    Allow,
    DryRun,
    Name,
    Parameters,
    Session,
    Yes,
    parse_parameters,
    with_consent,
    with_session,
)
from fcagraph.cli.output import (
    Csv,
    Json,
    Limit,
    fetch_limit,
    notice,
    print_fields,
    print_json,
    print_rows,
    say,
)
from fcagraph.cli.read_options import with_reading_options
from fcagraph.core.limits import MAX_CONCEPTS
from fcagraph.core.text import counted
from fcagraph.errors import ConfirmationError

app = typer.Typer()


@app.command()
@with_session
@with_reading_options
@with_consent
def load(
    session: Session,
    consent: dict[str, Any],
    reading: dict[str, Any],
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A table or context; - is standard input.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The lattice's name. The default is the file's stem.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace one of that name.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Replace it without keeping its reading and settings.")
    ] = False,
    min_support: Annotated[
        str | None,
        typer.Option(metavar="K|P%", help="Keep only the concepts with this many objects."),
    ] = None,
    max_concepts: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Stop past this many concepts, by default {MAX_CONCEPTS:,}."
        ),
    ] = None,
    from_cypher: Annotated[
        str | None,
        typer.Option(metavar="QUERY", help="Read object and attribute pairs from your own graph."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Build a table's concept lattice and store it.

    With --replace, a file that fits the stored reading is read the same way, and the threshold and
    the order stay. Options override them.

    Example: fcagraph load examples/animals.csv
    """
    from fcagraph.core.names import lattice_name
    from fcagraph.formats.entry import read_file

    if (file is None) == (from_cypher is None):
        raise typer.BadParameter("Give either FILE or --from-cypher.")
    if name is None and file in (None, "-"):
        raise typer.BadParameter("With no file to name the lattice after, give --name.")
    if from_cypher is not None and reading:
        raise typer.BadParameter("The options for reading a file do not go with --from-cypher.")
    source: Any = file or session.store.read_context(from_cypher or "")
    if file and not replace:
        # Read first, so that a bad file starts no server.
        source, reading = read_file(file, reading), {}
    store, dry_run = session.store, consent.pop("dry_run")
    name = lattice_name(file or "") if name is None else name
    options: dict[str, Any] = {"min_support": min_support, "max_concepts": max_concepts}
    options |= {"reading": reading, "replace": replace, "fresh": fresh, **consent}
    if dry_run:
        info = store.preview(name, source, **options)
    else:
        info = store.load(name, source, **options).info()
    stored = f"{'Dry run: would store' if dry_run else 'Stored'} {info.name!r} in {store.place}"
    if as_json:
        notice(f"{stored}.")
        print_json(info)
    else:
        say(f"{stored}: {info}.")


@app.command("list")
@with_session
def list_lattices(session: Session, as_json: Json = False, as_csv: Csv = False) -> None:
    """List the stored lattices.

    Example: fcagraph list --json
    """
    empty = f"There is no lattice in {session.store.place}. fcagraph load FILE stores one."
    print_rows(session.store.list(), as_json=as_json, as_csv=as_csv, empty=empty)


@app.command()
@with_session
def info(session: Session, name: Name, as_json: Json = False) -> None:
    """Show a lattice's revision and size.

    Example: fcagraph info animals
    """
    print_fields(session.store[name].info(), as_json=as_json)


@app.command()
@with_session
def drop(
    session: Session, name: Name, dry_run: DryRun = False, yes: Yes = False, as_json: Json = False
) -> None:
    """Delete a lattice and its history.

    Example: fcagraph drop animals --yes
    """
    store = session.store
    if dry_run or not yes:
        attached = store.attachments(name)
        also = f", and {attached} that someone put on its nodes" if attached else ""
        loss = f"This deletes {name!r} and its history from {store.place}{also}."
        if dry_run:
            (notice if as_json else say)(f"Dry run, nothing written. {loss}")
            return
        if not sys.stdin.isatty():
            raise ConfirmationError(f"{loss} --yes goes ahead.")
        notice(loss)
        typer.confirm("Go ahead?", abort=True, err=True)
    dropped = store.drop(name, yes=True)
    (notice if as_json else say)(f"Dropped {name!r} from {store.place}.")
    if as_json:
        print_json(dropped)


@app.command()
@with_session
def verify(
    session: Session,
    name: Name,
    repair: Annotated[
        bool, typer.Option("--repair", help="Restore and rebuild a graph that differs.")
    ] = False,
    allow: Allow = None,
    yes: Yes = False,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """Check a stored graph against its context. Exits with 1 if they differ.

    Example: fcagraph verify animals
    """
    result = session.store[name].verify(repair, yes, cast(Any, allow or ()))
    count = counted(result.difference_count, "difference")
    if as_json:
        print_json(result)
    elif result.differences:
        print_rows([{"difference": text} for text in result.differences], limit=limit)
    else:
        say(f"Revision {result.revision} of {name!r} agrees with its context.")
    if result.repaired:
        notice(
            f"Mended {count}: {name!r} is at revision {result.revision} in {session.store.place}."
        )
    elif not result:
        notice(f"Found {count}. --repair rebuilds {name!r} from the context that was committed.")
        raise typer.Exit(1)


@app.command()
@with_session
def cypher(
    session: Session,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A query that only reads.")],
    lattice: Annotated[
        str | None, typer.Option(metavar="NAME", help="Bind this lattice's $key and $name.")
    ] = None,
    parameters: Parameters = None,
    limit: Limit = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Run a Cypher query of your own, in read mode.

    Read mode stops a query from changing the graph, and nothing more. With LOAD CSV it can still
    send what it reads to any address, so run only queries that you trust.

    Example: fcagraph cypher 'MATCH (l:ConceptLattice) RETURN l.name, l.concepts'
    """
    values, wanted = parse_parameters(parameters), fetch_limit(limit, as_json or as_csv)
    rows = session.store.cypher(query, values, lattice, wanted)
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit)
