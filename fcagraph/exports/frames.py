"""Turn a lattice into a pandas frame or a NetworkX graph."""

from typing import Any

from fcagraph.core.extras import require
from fcagraph.exports.graph import Graph
from fcagraph.lattice.arrays import LatticeArrays


def to_pandas(arrays: LatticeArrays) -> Any:
    pandas, graph = require("pandas", "pandas"), Graph(arrays, tree=False)
    return pandas.DataFrame(graph.nodes(), columns=graph.fields).set_index("id")


def to_networkx(arrays: LatticeArrays, tree: bool) -> Any:
    result, graph = require("networkx", "networkx").DiGraph(), Graph(arrays, tree)
    result.add_nodes_from((node.pop("id"), node) for node in graph.nodes())
    result.add_edges_from(graph.edges())
    return result
