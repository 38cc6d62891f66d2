"""Read the queries in `cypher/`. A query is named by its folder and its file."""

from functools import cache
from importlib.resources import files

_ROOT = "fcagraph.cypher"


@cache
def source(name: str) -> str:
    """Return the text of a query's file, as in `source("tree/coupling")`."""
    return files(_ROOT).joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def statement(name: str) -> str:
    """Return the text to send. It asks for Cypher 5, which newer servers do not default to."""
    return f"CYPHER 5\n{source(name)}"


def names_in(folder: str) -> list[str]:
    entries = files(_ROOT).joinpath(folder).iterdir()
    return sorted(it.name.removesuffix(".cypher") for it in entries if it.name.endswith(".cypher"))
