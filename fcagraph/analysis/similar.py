"""Find the objects that are most like a given one, and say how they differ from it."""

import heapq
from dataclasses import dataclass

import numpy as np

from fcagraph.analysis.sides import count_held
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.limits import check_count
from fcagraph.core.names import one_name


@dataclass(frozen=True, slots=True)
class Similar:
    """An object that is like the one asked about.

    Both have the `shared` attributes. This one lacks the `missing` ones, and has the `extra` ones
    in addition. `similarity` is the Jaccard index, which is the number of shared attributes divided
    by the number in all three lists.
    """

    object: str
    similarity: float
    shared: tuple[str, ...]
    missing: tuple[str, ...]
    extra: tuple[str, ...]


def similar(context: CrossTable, name: str, *, limit: int | None = None) -> list[Similar]:
    """List the other objects that share an attribute with this one, the most alike first.

    Ties are sorted by name. Equal rows have similarity 1, so an object without attributes is like
    the others that have none. The cost is one pass over the crosses.

    >>> context = CrossTable.of({"duck": ["flies", "swims"], "owl": ["flies"], "cat": ["purrs"]})
    >>> similar(context, "duck")
    [Similar(object='owl', similarity=0.5, shared=('flies',), missing=('swims',), extra=())]
    """
    check_count("limit", limit)
    (number,) = context.number_objects([one_name("object", name)])
    own = set(context.row(number))
    shared = count_held(context, context.number_attributes(own))
    either = np.diff(context.offsets) + len(own) - shared
    scores = np.divide(shared, either, out=np.ones(len(either)), where=either > 0)
    scores[number] = 0
    others = np.flatnonzero(scores)
    if limit and limit < len(others):
        others = np.flatnonzero(scores >= np.partition(scores[others], -limit)[-limit])
    numbers = others.tolist()
    names = map(context.objects.__getitem__, numbers)
    ranked = zip((-scores[others]).tolist(), names, numbers, strict=True)
    found = []
    for score, other, at in sorted(ranked) if limit is None else heapq.nsmallest(limit, ranked):
        row = set(context.row(at))
        parts = (tuple(sorted(part)) for part in (own & row, own - row, row - own))
        found.append(Similar(other, -score, *parts))
    return found
