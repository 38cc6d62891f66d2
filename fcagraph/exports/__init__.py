"""Export a lattice's concepts or its tree, to a file or to an object of another library."""

from pathlib import Path

from fcagraph.exports.graph import Graph
from fcagraph.exports.writers import WRITERS
from fcagraph.formats.atomic import atomic_text, format_suffix
from fcagraph.lattice.arrays import LatticeArrays


def export_graph(arrays: LatticeArrays, path: Path, tree: bool, yes: bool) -> None:
    """Write the file in the format that its ending names, either whole or not at all."""
    with atomic_text(path, yes) as file:
        WRITERS[format_suffix(path)](Graph(arrays, tree), file)
