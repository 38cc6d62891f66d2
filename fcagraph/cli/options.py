"""Arguments that many commands share, and the store that they select."""

import inspect
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fcagraph.cli.output import progress_bar
from fcagraph.core.consent import GUARDS
from fcagraph.core.reporting import Progress

if TYPE_CHECKING:
    from fcagraph.api.store import Store

Name = Annotated[str, typer.Argument(metavar="NAME", help="The lattice.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead where something would be lost.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change, and write nothing.")]
Allow = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GUARD", help=f"Lift one guard, where --yes lifts all: {', '.join(GUARDS)}."
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="KEY=VALUE", help="A query parameter: JSON, or else text."),
]
LeafDecay = Annotated[float, typer.Option(help="λ₁, for each level down to a leaf.")]
BranchDecay = Annotated[float, typer.Option(help="λ₂, for each level down to a branch.")]

_SERVER_OPTIONS = {
    "uri": Annotated[str | None, typer.Option("--uri", help="Neo4j's address, for NEO4J_URI.")],
    "database": Annotated[
        str | None, typer.Option("--database", help="The database, for NEO4J_DATABASE.")
    ],
    "env_file": Annotated[
        Path | None, typer.Option("--env-file", help="A file of NEO4J_ settings, as Aura gives.")
    ],
}


class Session:
    """A command's store, opened when first needed so that bad arguments start no server."""

    def __init__(self, stack: ExitStack, server: dict[str, Any]) -> None:
        self._stack, self._server = stack, server
        self.progress: Progress = stack.enter_context(progress_bar())

    @cached_property
    def store(self) -> "Store":
        from fcagraph.api.store import connect

        return self._stack.enter_context(connect(**self._server, progress=self.progress))


def with_session(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that select a server to a command whose first parameter is `session`."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        server = {name: arguments.pop(name) for name in _SERVER_OPTIONS}
        with ExitStack() as stack:
            command(session=Session(stack, server), **arguments)
        # A closed pipe or a full disk shows here, and not as a traceback while Python exits.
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


def add_options(
    wrapper: Callable[..., None], command: Callable[..., None], made: str, options: dict[str, Any]
) -> None:
    """Show Typer the command's parameters, with these options in place of the one made of them."""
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
