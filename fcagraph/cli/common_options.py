"""The arguments and options that many commands share, and the decorators that add them."""

import inspect
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.output import Csv, Json, Limit, Output, notice, progress_bar
from fcagraph.core.consent import GUARDS
from fcagraph.core.reporting import Progress

if TYPE_CHECKING:
    from fcagraph.api.lattice import BaseLattice
    from fcagraph.api.store import Store

SAFETY, SERVER = "Safety", "Choosing a server"

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name of the lattice.")]
Yes = Annotated[
    bool,
    typer.Option(
        "--yes", "-y", help="Go ahead even if something would be lost.", rich_help_panel=SAFETY
    ),
]
DryRun = Annotated[
    bool,
    typer.Option("--dry-run", help="Show the change, and write nothing.", rich_help_panel=SAFETY),
]
Allow = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GUARD",
        help=f"Lift one of the guards against loss: {', '.join(GUARDS)}. --yes lifts them all.",
        rich_help_panel=SAFETY,
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Option(
        "--param", metavar="KEY=VALUE", help="Set a query parameter. A value is JSON, or else text."
    ),
]
LeafDecay = Annotated[float, typer.Option(help="The decay λ₁ for each level down to a leaf.")]
BranchDecay = Annotated[float, typer.Option(help="The decay λ₂ for each level down to a branch.")]


def optional(kind: Any, flag: str, metavar: str | None, text: str, panel: str | None = None) -> Any:
    """The annotation of an option that is None unless given. `panel` is its heading in the help."""
    option = typer.Option(
        flag, metavar=metavar, help=text, show_default=False, rich_help_panel=panel
    )
    return Annotated[kind | None, option]


_server_option = partial(optional, panel=SERVER)
_SERVER_OPTIONS = {
    "uri": _server_option(str, "--uri", "URI", "Use this address instead of NEO4J_URI."),
    "database": _server_option(
        str, "--database", "NAME", "Use this database instead of NEO4J_DATABASE."
    ),
    "env_file": _server_option(
        Path, "--env-file", "FILE", "Read the NEO4J_ settings from a file, such as Aura gives."
    ),
}


class Session:
    """Holds a command's store. It is opened on first use, so that bad arguments start no server."""

    def __init__(self, stack: ExitStack, server: dict[str, Any]) -> None:
        self._stack, self._server = stack, server
        self.progress: Progress = stack.enter_context(progress_bar())
        self.open_lattice: Callable[[], BaseLattice]  # set by `with_lattice`

    @cached_property
    def lattice(self) -> "BaseLattice":
        """The lattice that a command which only reads is asked about."""
        return self.open_lattice()

    @cached_property
    def store(self) -> "Store":
        from fcagraph.api.store import connect

        return self._stack.enter_context(connect(**self._server, progress=self.progress))


def with_session(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that select a server to a command, which gets them as `session`."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        server = {name: arguments.pop(name) for name in _SERVER_OPTIONS}
        with ExitStack() as stack:
            command(session=Session(stack, server), **arguments)
        # Flushing here reports a closed pipe or a full disk in time. At exit it gives a traceback.
        sys.stdout.flush()

    add_options(wrapper, command, "session", _SERVER_OPTIONS)
    return wrapper


def with_consent(command: Callable[..., None]) -> Callable[..., None]:
    """Add --dry-run, --allow and --yes to a command, which gets them as `consent`."""

    @wraps(command)
    def wrapper(dry_run: bool, allow: list[str] | None, yes: bool, **arguments: Any) -> None:
        consent = {"dry_run": bool(dry_run), "allow": allow or (), "yes": bool(yes)}
        command(consent=consent, **arguments)

    add_options(wrapper, command, "consent", {"dry_run": DryRun, "allow": Allow, "yes": Yes})
    return wrapper


def with_output(command: Callable[..., None]) -> Callable[..., None]:
    """Add --limit, --json and --csv to a command, which gets them as `output`."""

    @wraps(command)
    def wrapper(limit: int | None, as_json: bool, as_csv: bool, **arguments: Any) -> None:
        output = Output(limit, bool(as_json), bool(as_csv))
        try:
            command(output=output, **arguments)
        finally:
            if output.page.shortened:
                notice("Long entries were shortened. --limit 0, --json or --csv shows them whole.")

    add_options(wrapper, command, "output", {"limit": Limit, "as_json": Json, "as_csv": Csv})
    return wrapper


def add_options(
    wrapper: Callable[..., None], command: Callable[..., None], made: str, options: dict[str, Any]
) -> None:
    """Give `wrapper` the signature of `command`, with `options` in place of the parameter `made`.

    Typer reads that signature. The wrapper turns the options into the one value that `made` takes.
    """
    signature = inspect.signature(command)
    parameters = [it for it in signature.parameters.values() if it.name != made] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in options.items()
    ]
    wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}


def parse_parameters(pairs: list[str] | None) -> dict[str, Any]:
    parameters = {}
    for pair in pairs or ():
        key, equals, text = pair.partition("=")
        if not equals:
            raise typer.BadParameter(f"{pair!r} is not KEY=VALUE.", param_hint="--param")
        try:
            parameters[key] = json.loads(text)
        except ValueError:
            parameters[key] = text
    return parameters
