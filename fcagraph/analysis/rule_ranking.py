"""Measure rules, keep the best, and tell the search what can no longer be among them."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fcagraph.kernel import NONE, Int64s


def _conviction(hits: Any, misses: Any, target: Any, objects: int) -> Any:
    with np.errstate(divide="ignore"):
        return np.divide((objects - target) * (hits + misses), objects * misses)


# A measure takes the numbers of objects with the premise and the conclusion, with the premise
# alone, with the conclusion, and in all. Each is one division of integers, so that equal values are
# equal floats. None of them falls with more hits or rises with more misses.
MEASURES: dict[str, Callable[[Any, Any, Any, int], Any]] = {
    "support": lambda hits, misses, target, objects: hits,
    "confidence": lambda hits, misses, target, objects: hits / (hits + misses),
    "lift": lambda hits, misses, target, objects: hits * objects / ((hits + misses) * target),
    "leverage": lambda hits, misses, target, objects: (
        (hits * objects - (hits + misses) * target) / objects**2
    ),
    "conviction": _conviction,
}


class RuleArrays(NamedTuple):
    """Rules as columns. Attributes and conclusions are numbered in the order of their names."""

    premises: Int64s  # a row for each rule, ascending, with NONE at the start to fill it up
    conclusions: Int64s
    hits: Int64s
    misses: Int64s
    targets: Int64s  # the number of objects with the conclusion
    lengths: Int64s  # of the premise, where a range counts once

    def take(self, kept: Int64s) -> "RuleArrays":
        return RuleArrays._make(column[kept] for column in self)

    def measure(self, name: str, objects: int) -> Any:
        return MEASURES[name](self.hits, self.misses, self.targets, objects)


class Ranking:
    """The best `limit` rules so far, by one measure.

    Ties go to more support, more confidence, fewer attributes, and then the earlier names.
    """

    def __init__(self, sort: str, limit: int | None, objects: int) -> None:
        self._sort, self._limit, self._objects = sort, limit, objects
        nothing = np.empty(0, np.int64)
        self._batches = [RuleArrays(nothing.reshape(0, 1), *[nothing] * 5)]
        self.size = 0
        # The measure and the support of the last rule, once there are `limit` of them.
        self._last: tuple[float, int] = (0.0, 0)
        self._least_hits: dict[int, int] = {}

    def add(self, rules: RuleArrays) -> None:
        kept = np.flatnonzero(rules.measure(self._sort, self._objects) >= self._last[0])
        if not len(kept):
            return
        self._batches.append(rules.take(kept))
        self.size += len(kept)
        # Waiting for a quarter more spares a long list from being sorted for every batch.
        if self._limit and self.size >= self._limit + self._limit // 4:
            best = self.best()
            self._batches, self.size, self._least_hits = [best], self._limit, {}
            self._last = best.measure(self._sort, self._objects)[-1], best.hits[-1]

    def least_hits(self, target: int) -> int:
        """The hits that a premise needs, if it or any longer one is to be among the best.

        At best, a longer premise keeps all the hits and loses all the misses.
        """
        if target not in self._least_hits:
            measure = MEASURES[self._sort]
            self._least_hits[target] = 1 + bisect_left(
                range(1, target + 1),
                self._last,
                key=lambda hits: (measure(hits, 0, target, self._objects), hits),
            )
        return self._least_hits[target]

    def best(self) -> RuleArrays:
        rules = _joined(self._batches)
        falling = -rules.hits, -rules.measure(self._sort, self._objects)
        order = np.lexsort((rules.conclusions, *rules.premises.T[::-1], rules.misses, *falling))
        return rules.take(order[: self._limit])


def _joined(batches: list[RuleArrays]) -> RuleArrays:
    premises, *others = zip(*batches, strict=True)
    filled = np.full((sum(map(len, premises)), max(it.shape[1] for it in premises)), NONE)
    end = 0
    for some in premises:
        filled[end : end + len(some), -some.shape[1] :] = some
        end += len(some)
    return RuleArrays(filled, *map(np.concatenate, others))
