"""Name the nodes that a user's query returns, so that no two in a column get the same name."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from neo4j.graph import Node

from fcagraph.core.names import clean
from fcagraph.core.quoting import listed, quoted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.formats.grid import cell_text

EVERY_COLUMN = "*"
_USUAL = ("name", "id")


def choices(name_by: str | Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """The property for each column, from a dictionary or from entries such as `u=email`."""
    if isinstance(name_by, Mapping):
        return dict(name_by)
    parts = (it.rpartition("=") for it in ([name_by] if isinstance(name_by, str) else name_by))
    return {column or EVERY_COLUMN: key for column, _, key in parts}


def naming_property(column: str, nodes: Collection[Node], chosen: Mapping[str, str]) -> str:
    """The property that names these nodes: the chosen one, a usual one, or the only fit one."""
    keys = sorted({key for node in nodes for key in node})
    wanted = chosen.get(column) or (it if (it := chosen.get(EVERY_COLUMN)) in keys else None)
    likely = [wanted] if wanted else [key for key in _USUAL if key in keys]
    for key in likely:
        if not _fault(nodes, key):
            return key
    fitting = [key for key in keys if not _fault(nodes, key)]
    if len(fitting) == 1 and not likely:
        return fitting[0]
    cause = f"{_fault(nodes, likely[0])} " if likely else ""
    advice = "No property tells them all apart, so return a text that does in their place."
    if fitting:
        example = option("name_by", f"{column}={fitting[0]}")
        advice = f"These properties would do: {listed(fitting)}. Choose one, as in {example}."
    raise InputError(f"The nodes in the column {quoted(column)} need names. {cause}{advice}")


def _fault(nodes: Collection[Node], key: str) -> str:
    """Why this property cannot name the nodes, or nothing if it can."""
    values = (node.get(key) for node in nodes)
    names = Counter("" if isinstance(it, list | bytes) else clean(cell_text(it)) for it in values)
    if blank := names[""]:
        return f"{blank:,} of the {len(nodes):,} have no text or number as {quoted(key)}."
    name, count = names.most_common(1)[0]
    return f"{count:,} have the {quoted(key)} {quoted(name)}." if count > 1 else ""
