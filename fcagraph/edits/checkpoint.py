"""A whole revision kept in the history, and the way from it to any later one."""

import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.difference import Difference
from fcagraph.lattice.definition import Definition


def encode(definition: Definition) -> bytes:
    """Compressed JSON. Part of the stored format."""
    context = definition.context
    document = {
        "objects": context.objects,
        "attributes": context.attributes,
        "sizes": np.diff(context.offsets).tolist(),
        "crosses": context.crosses.tolist(),
        "settings": definition.stored(),
    }
    return zlib.compress(json.dumps(document, separators=(",", ":")).encode(), 1)


def decode(data: bytes) -> Definition:
    document = json.loads(zlib.decompress(data))
    offsets = np.cumsum([0, *document["sizes"]], dtype=np.int64)
    crosses = np.array(document["crosses"], np.int32)
    context = CrossTable(
        tuple(document["objects"]), tuple(document["attributes"]), offsets, crosses
    )
    return Definition(context).with_stored(context, document["settings"])


def replay(start: Definition, differences: Iterable[Difference]) -> Definition:
    """The revision that these differences lead to, at the cost of what they hold.

    Each fact of a difference is made true, whatever was there before. So replaying the history
    over a damaged context mends whatever the history mentions.
    """
    rows = {name: set(row) for name, row in start.context.rows()}
    attributes, settings = dict.fromkeys(start.context.attributes), dict[str, Any]()
    for it in differences:
        for name, row in it.removed_crosses.items():
            rows.setdefault(name, set()).difference_update(row)
        for name in it.removed_objects:
            rows.pop(name, None)
        for name in it.removed_attributes:
            attributes.pop(name, None)
        if it.renamed_objects:
            rows = {it.renamed_objects.get(name, name): row for name, row in rows.items()}
        if renamed := it.renamed_attributes:
            attributes = dict.fromkeys(renamed.get(name, name) for name in attributes)
            rows = {name: {renamed.get(a, a) for a in row} for name, row in rows.items()}
        attributes |= dict.fromkeys(it.added_attributes)
        rows |= {name: set() for name in it.added_objects}
        for name, row in it.added_crosses.items():
            rows.setdefault(name, set()).update(row)
        settings |= it.new_settings
    context = CrossTable.of(
        {name: attributes.keys() & row for name, row in rows.items()}, attributes
    )
    return start.with_stored(context, settings)
