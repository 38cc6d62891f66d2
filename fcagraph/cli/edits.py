"""Commands that edit a stored lattice, and its history."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.options import Name, Session, Yes, with_session
from fcagraph.cli.output import Csv, Json, Limit, fetch_limit, notice, print_json, print_rows, say
from fcagraph.cli.reading import with_reading_options

if TYPE_CHECKING:
    from fcagraph.edits.change import Change

app = typer.Typer()

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change, and write nothing.")]
Object = Annotated[str, typer.Argument(metavar="OBJECT")]
Attributes = Annotated[list[str] | None, typer.Argument(metavar="[ATTRIBUTE]...")]


def describe(session: Session, name: str, change: "Change") -> str:
    if not change:
        return f"Nothing to change: {name!r} stays at revision {change.revision}."
    if change.applied:
        return f"Revision {change.revision} of {name!r} in {session.store.place}: {change.summary}"
    return f"Dry run, nothing written: {change.summary}"


def report(session: Session, name: str, change: "Change", as_json: bool) -> None:
    outcome = describe(session, name, change)
    if as_json:
        notice(outcome)
        print_json(change.to_dict())
    else:
        say(outcome)
        if change:
            say(str(change))


@app.command()
@with_session
@with_reading_options
def add(
    session: Session,
    reading: dict[str, Any],
    name: Name,
    object_name: Annotated[str | None, typer.Argument(metavar="[OBJECT]")] = None,
    attributes: Attributes = None,
    file: Annotated[
        str | None,
        typer.Option("--file", metavar="FILE", help="Add this file's rows, read as at the load."),
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add an object with its attributes, or all the rows of a file.

    Example: fcagraph add animals otter swims fur
    """
    if (object_name is None) == (file is None):
        raise typer.BadParameter("Give either OBJECT or --file.")
    if file is None and reading:
        raise typer.BadParameter("The options for reading a file go with --file.")
    lattice = session.store[name]
    if file is None:
        change = lattice.add_object(object_name or "", attributes or (), dry_run=dry_run, yes=yes)
    else:
        change = lattice.add_objects(lattice.read(file, **reading), dry_run=dry_run, yes=yes)
    report(session, name, change, as_json)


@app.command()
@with_session
def remove(
    session: Session,
    name: Name,
    objects: Annotated[list[str], typer.Argument(metavar="OBJECT...")],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Remove objects.

    Example: fcagraph remove animals owl bat
    """
    change = session.store[name].remove_object(*objects, dry_run=dry_run, yes=yes)
    report(session, name, change, as_json)


@app.command("set")
@with_session
def set_crosses(
    session: Session,
    name: Name,
    object_name: Object,
    add: Annotated[
        list[str] | None, typer.Option(metavar="ATTRIBUTE", help="Give it this attribute.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="ATTRIBUTE", help="Take this attribute from it.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Set and clear an object's crosses.

    Example: fcagraph set animals duck --add hunts --remove flies
    """
    if not add and not remove:
        raise typer.BadParameter("Give --add or --remove.")
    change = session.store[name].set(object_name, add or (), remove or (), dry_run=dry_run, yes=yes)
    report(session, name, change, as_json)


@app.command()
@with_session
def add_attribute(
    session: Session,
    name: Name,
    attribute: Annotated[str, typer.Argument(metavar="ATTRIBUTE")],
    objects: Annotated[list[str] | None, typer.Argument(metavar="[OBJECT]...")] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add an attribute, with the objects that have it.

    Example: fcagraph add-attribute animals nocturnal owl bat
    """
    change = session.store[name].add_attribute(attribute, objects or (), dry_run=dry_run, yes=yes)
    report(session, name, change, as_json)


@app.command()
@with_session
def remove_attribute(
    session: Session,
    name: Name,
    attributes: Annotated[list[str], typer.Argument(metavar="ATTRIBUTE...")],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Remove attributes.

    Example: fcagraph remove-attribute animals hunts
    """
    change = session.store[name].remove_attribute(*attributes, dry_run=dry_run, yes=yes)
    report(session, name, change, as_json)


@app.command()
@with_session
def rename(
    session: Session,
    name: Name,
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    attribute: Annotated[
        bool | None,
        typer.Option("--attribute/--object", help="Which is meant, if OLD names one of each."),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Rename an object or an attribute.

    Example: fcagraph rename animals fur hair
    """
    lattice = session.store[name]
    method = {None: lattice.rename, True: lattice.rename_attribute, False: lattice.rename_object}
    report(session, name, method[attribute](old, new, dry_run=dry_run), as_json)


@app.command()
@with_session
def reorder(
    session: Session,
    name: Name,
    attributes: Attributes = None,
    pin: Annotated[bool, typer.Option("--pin", help="Pin the order as it is now.")] = False,
    default: Annotated[bool, typer.Option("--default", help="Return to the default.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Pin the tree's attribute order: these first, then the rest as they stand.

    By default, attributes with more objects come first, so edits can move tree nodes.

    Example: fcagraph reorder animals swims flies
    """
    if bool(attributes or pin) == default:
        raise typer.BadParameter("Give attributes, --pin or --default.")
    order = None if default else attributes or ()
    report(session, name, session.store[name].reorder(order, dry_run=dry_run, yes=yes), as_json)


@app.command()
@with_session
@with_reading_options
def sync(
    session: Session,
    reading: dict[str, Any],
    name: Name,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Leave it out to run a --from-cypher query again."),
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Make a lattice match a new version of its file.

    It needs --yes to remove over a fifth of the objects or crosses, or to discard other edits.

    Example: fcagraph sync animals examples/animals.csv
    """
    if file is None and reading:
        raise typer.BadParameter("The options for reading a file go with FILE.")
    lattice = session.store[name]
    source = None if file is None else lattice.read(file, **reading)
    report(session, name, lattice.sync(source, dry_run=dry_run, yes=yes), as_json)


@app.command()
@with_session
def log(
    session: Session, name: Name, limit: Limit = None, as_json: Json = False, as_csv: Csv = False
) -> None:
    """List a lattice's revisions, newest first.

    Example: fcagraph log animals
    """
    rows = [
        {
            "revision": it.number,
            "time": it.time.astimezone().isoformat(timespec="seconds"),
            "summary": it.summary,
        }
        for it in session.store[name].log(fetch_limit(limit, as_json or as_csv))
    ]
    print_rows(rows, as_json=as_json, as_csv=as_csv, limit=limit)


@app.command()
@with_session
def undo(
    session: Session, name: Name, dry_run: DryRun = False, yes: Yes = False, as_json: Json = False
) -> None:
    """Revert the last edit, as a new revision. Repeat it to go further back.

    Example: fcagraph undo animals
    """
    report(session, name, session.store[name].undo(dry_run=dry_run, yes=yes), as_json)
