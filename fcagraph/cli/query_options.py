"""The options that take a context from the user's own graph."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import typer

from fcagraph.cli.common_options import add_options, optional, parse_parameters

_option = partial(optional, panel="Your own graph")
_OPTIONS = {
    "from_cypher": _option(
        str, "--from-cypher", "QUERY", "Take this query as the source, in place of a file."
    ),
    "parameters": _option(
        list[str], "--param", "KEY=VALUE", "Set its parameter. A value is JSON, or else text."
    ),
    "name_by": _option(
        list[str], "--name-by", "[COLUMN=]PROPERTY", "Name its nodes by this property."
    ),
    "link": _option(bool, "--link", None, "Tie each object and attribute to its node."),
}


def with_query_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add those options. The command gets `query`: the keywords of `read_context`, or none."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        text, parameters, name_by, link = (arguments.pop(name) for name in _OPTIONS)
        if text is None and (parameters or name_by or link):
            raise typer.BadParameter("--param, --name-by and --link go with --from-cypher.")
        query = {"query": text, "parameters": parse_parameters(parameters)}
        query |= {"name_by": name_by or (), "link": bool(link)}
        command(**arguments, query={} if text is None else query)

    add_options(wrapper, command, "query", _OPTIONS)
    return wrapper
