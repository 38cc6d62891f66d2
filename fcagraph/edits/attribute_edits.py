"""Find the concepts that adding or removing whole attributes may touch.

One version of the context has those attributes, and the other lacks them. In the first, AddIntent
builds the concepts that share an object with the attributes. Removing the attributes from that
diagram then gives the matching part of the second.
"""

import numpy as np

from fcagraph.kernel import AttributeRemover, Flags
from fcagraph.lattice.arrays import Concepts, index_diagram, read_concepts
from fcagraph.lattice.build import construct, rows_of
from fcagraph.lattice.definition import Definition


def column_edit(
    wider: Definition, attributes: list[str], marked: Flags
) -> tuple[Concepts, Concepts]:
    """Return those concepts with the attributes, and without them.

    `wider` is the version that has the attributes, and `marked` flags at least their objects.
    """
    context, rows = wider.context, rows_of(wider.context)
    diagram = construct(wider, marked)
    index = index_diagram(diagram, wider.hashes)
    with_them = read_concepts(diagram, index.ids)

    wanted = np.zeros(len(context.attributes), np.bool_)
    wanted[rows.take(np.flatnonzero(marked)).items] = True
    wanted &= context.supports >= wider.threshold
    remover = AttributeRemover(diagram, index, rows, wanted, wider.hashes, wider.ranks)
    kept = np.ones(len(context.attributes), np.bool_)
    for attribute in context.number_attributes(attributes):
        remover.remove(attribute)
        kept[attribute] = False
    without = read_concepts(remover.diagram, remover.index.ids)
    numbers = np.cumsum(kept, dtype=np.int32) - 1
    intents, labels = without.intents.renumbered(numbers), without.labels.renumbered(numbers)
    return with_them, without._replace(intents=intents, labels=labels)
