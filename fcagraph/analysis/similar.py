"""Which objects are most like this one, and in what."""

import heapq
from dataclasses import dataclass

import numpy as np

from fcagraph.analysis.sides import count_held
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.limits import check_count
from fcagraph.core.names import one_name


@dataclass(frozen=True, slots=True)
class Similar:
    """An object that has the `shared` attributes of the one asked about, lacks its `missing` ones,
    and has `extra` ones. `similarity` is the Jaccard index: the shared over all three."""

    object: str
    similarity: float
    shared: tuple[str, ...]
    missing: tuple[str, ...]
    extra: tuple[str, ...]


def similar(context: CrossTable, name: str, *, limit: int | None = None) -> list[Similar]:
    """The other objects that share an attribute with this one, most alike first and then by name.

    Equal rows have similarity 1, so an object without attributes is like the others without any.
    The cost is one pass over the crosses.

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
