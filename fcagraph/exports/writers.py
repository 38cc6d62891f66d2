"""JSON, CSV, GraphML and DOT, each written as the nodes arrive."""

import csv
import json
from collections.abc import Callable, Iterable
from typing import Any, TextIO
from xml.sax.saxutils import escape

from fcagraph.core.text import printable
from fcagraph.exports.graph import Graph
from fcagraph.formats.documents import make_document
from fcagraph.lattice.concept_tree import label_text

_CAPTION_NAMES = 8
# The two characters that JSON leaves as they are and XML cannot hold.
_NOT_XML = {"\ufffe": "\\ufffe", "\uffff": "\\uffff"}
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def write_json(graph: Graph, file: TextIO) -> None:
    """The context's document with more keys, so the file loads back too."""
    definition = graph.arrays.definition
    document = make_document(definition.context, definition.provenance, definition.settings)
    file.write(_json(document)[:-1])

    def write_list(key: str, items: Iterable[Any]) -> None:
        file.write(f',\n"{key}":[')
        file.writelines(f"{',' * bool(at)}\n{_json(item)}" for at, item in enumerate(items))
        file.write("\n]")

    write_list("tree" if graph.tree else "concepts", graph.nodes())
    if not graph.tree:
        write_list("links", graph.edges())
    file.write("}\n")


def write_csv(graph: Graph, file: TextIO) -> None:
    """Names occur only inside JSON lists, so no cell can be taken for a formula."""
    writer = csv.writer(file)
    writer.writerow(graph.fields)
    writer.writerows(map(_flat, node.values()) for node in graph.nodes())


def write_graphml(graph: Graph, file: TextIO) -> None:
    """Lists are JSON text. `label` is the caption that graph tools show."""
    fields = [field for field in graph.fields if field not in ("id", "upper", "label")]
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key in ("label", "treeLabel", *fields):
        kind = "int" if key in ("support", "depth", "degree") else "string"
        file.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n')
    file.write('<graph edgedefault="directed">\n')
    for node in graph.nodes():
        values = {"label": " | ".join(_caption(graph, node)), "treeLabel": node["label"]}
        values |= {field: node[field] for field in fields if node[field] is not None}
        data = "".join(
            f'<data key="{key}">{escape(str(_flat(value)), _NOT_XML)}</data>'
            for key, value in values.items()
        )
        file.write(f'<node id="{node["id"]}">{data}</node>\n')
    file.writelines(f'<edge source="{start}" target="{end}"/>\n' for start, end in graph.edges())
    file.write("</graph>\n</graphml>\n")


def write_dot(graph: Graph, file: TextIO) -> None:
    layout = "" if graph.tree else "rankdir=BT; edge [arrowhead=none]; "
    file.write(f"digraph {{\n{layout}node [shape=box, style=rounded];\n")
    for node in graph.nodes():
        # Graphviz reads escapes and entities in a label, and only quoting stops them.
        lines = (
            line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
            for line in (*_caption(graph, node), f"({node['support']:,})")
        )
        label = "\\n".join(lines)
        file.write(f'"{node["id"]}" [label="{label}", support={node["support"]}];\n')
    file.writelines(f'"{start}" -> "{end}";\n' for start, end in graph.edges())
    file.write("}\n")


def _flat(value: Any) -> Any:
    return _json(value) if isinstance(value, list) else value


def _caption(graph: Graph, node: dict[str, Any]) -> list[str]:
    """The tree label, or the attributes and then the objects that the concept introduces."""
    if graph.tree:
        return [printable(label_text(_cut(node["label"])))]
    lists = node["attributes"], node["objects"]
    return [printable(", ".join(_cut(names))) for names in lists if names]


def _cut(names: list[str]) -> list[str]:
    rest = len(names) - _CAPTION_NAMES
    return [*names[:_CAPTION_NAMES], f"and {rest:,} more"] if rest > 1 else names


WRITERS: dict[str, Callable[[Graph, TextIO], None]] = {
    ".json": write_json,
    ".csv": write_csv,
    ".graphml": write_graphml,
    ".dot": write_dot,
    ".gv": write_dot,
}
