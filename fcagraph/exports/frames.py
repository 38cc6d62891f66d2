"""The lattice as the objects of other Python libraries."""

from typing import Any

from fcagraph.exports.graph import Graph
from fcagraph.extras import require
from fcagraph.table import Table


def to_pandas(table: Table) -> Any:
    pandas, graph = require("pandas", "pandas"), Graph(table, tree=False)
    return pandas.DataFrame(graph.nodes(), columns=graph.fields).set_index("id")


def to_networkx(table: Table, tree: bool) -> Any:
    result, graph = require("networkx", "networkx").DiGraph(), Graph(table, tree)
    result.add_nodes_from((node.pop("id"), node) for node in graph.nodes())
    result.add_edges_from(graph.edges())
    return result
