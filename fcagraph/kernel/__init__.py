"""The algorithms, compiled by Numba. They work on integers and bits, and know no names.

Code outside the kernel imports only from this module. Three structures pass in and out: `Lists`
holds rows, intents or labels, a `Diagram` holds a lattice, and an `Index` finds a concept by its
id. Each algorithm has a folder of its own.
"""

from fcagraph.kernel.addintent.build import build_diagram
from fcagraph.kernel.attenuation.coupling import couplings
from fcagraph.kernel.attenuation.removal import AttributeRemover
from fcagraph.kernel.basis.premises import Basis
from fcagraph.kernel.basis.search import search_basis
from fcagraph.kernel.compiled import NONE, Flags, Int32s, Int64s
from fcagraph.kernel.cover.factors import greedy_factors
from fcagraph.kernel.editing.evaluate import IntentEvaluator, hold_swaps
from fcagraph.kernel.editing.update import Patch, compacted
from fcagraph.kernel.reduction.reducible import reducible_rows
from fcagraph.kernel.structures.diagram import Diagram
from fcagraph.kernel.structures.index import Index
from fcagraph.kernel.structures.lists import Lists

__all__ = [
    "NONE",
    "AttributeRemover",
    "Basis",
    "Diagram",
    "Flags",
    "Index",
    "Int32s",
    "Int64s",
    "IntentEvaluator",
    "Lists",
    "Patch",
    "build_diagram",
    "compacted",
    "couplings",
    "greedy_factors",
    "hold_swaps",
    "reducible_rows",
    "search_basis",
]
