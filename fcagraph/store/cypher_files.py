"""The queries in `cypher/`, by folder and file name."""

from functools import cache
from importlib.resources import files

_ROOT = "fcagraph.cypher"


@cache
def source(name: str) -> str:
    """A query's file as written, such as `source("tree/coupling")`."""
    return files(_ROOT).joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def statement(name: str) -> str:
    """The query to send. Newer servers default to another version of the language."""
    return f"CYPHER 5\n{source(name)}"


def names_in(folder: str) -> list[str]:
    entries = files(_ROOT).joinpath(folder).iterdir()
    return sorted(it.name.removesuffix(".cypher") for it in entries if it.name.endswith(".cypher"))
