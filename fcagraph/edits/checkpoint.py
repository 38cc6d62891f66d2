"""A whole revision as the history keeps it, so that later ones can be replayed from it."""

import json
import zlib

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.lattice.definition import Definition


def encode(definition: Definition) -> bytes:
    """Write it as compressed JSON. This encoding is part of the stored format."""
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
