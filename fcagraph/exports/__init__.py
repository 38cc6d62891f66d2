"""A lattice's context, concepts or tree as a file, written whole or not at all."""

from pathlib import Path

from fcagraph.base import BaseLattice
from fcagraph.errors import InputError
from fcagraph.formats.atomic import atomic_text, format_suffix
from fcagraph.formats.write import SUFFIXES

_GRAPH_SUFFIXES = (".json", ".csv", ".graphml", ".dot", ".gv")


def export(lattice: BaseLattice, path: Path, what: str | None, yes: bool) -> None:
    suffix = format_suffix(path)
    if what is None and suffix not in (endings := dict.fromkeys(SUFFIXES + _GRAPH_SUFFIXES)):
        raise InputError(f"Cannot tell a format from {path}. End it in {', '.join(endings)}.")
    what = what or ("context" if suffix in SUFFIXES else "lattice")
    if what == "context":
        blueprint = lattice.blueprint
        blueprint.context.write(path, blueprint.backup_settings, yes=yes)
    elif what not in ("lattice", "tree"):
        raise InputError(f"There is no {what!r} to export: choose context, lattice or tree.")
    elif suffix not in _GRAPH_SUFFIXES:
        raise InputError(f"To export the {what}, end the name in {', '.join(_GRAPH_SUFFIXES)}.")
    else:
        from fcagraph.exports.graph import Graph
        from fcagraph.exports.writers import WRITERS

        graph = Graph(lattice.table(), tree=what == "tree")
        with atomic_text(path, yes) as file:
            WRITERS[suffix](graph, file)
