"""Search for the fewest concepts that cover the open crosses, and for a proof that they are.

The problem is NP-hard. The steps of `reduction.py` come first, and split what is left into parts.
In each part, three searches take turns until the bounds meet: `witnesses.py` raises the lower one,
`local_search.py` lowers the upper one, and `exact.py` works on both.

Each search is a generator that yields the cost of its last step, in rough microseconds. The next
turn goes to the one that has cost least. Costs are counted and never timed, so the steps are the
same in every run, and the clock only decides where they end.

>>> table = CrossLists.of(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 2]))
>>> search = RoleSearch(table, np.ones(4, np.bool_))
>>> for _ in search.steps(time_left=lambda: 10):
...     pass
>>> [role.tolist() for role in search.roles()], search.witnesses().tolist()
([[0, 1], [0, 2]], [1, 3])
"""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np

from fcagraph.kernel.compiled import Flags, Int32s, Int64s
from fcagraph.kernel.roles.exact import ExactSearch
from fcagraph.kernel.roles.local_search import CoverSearch, by_lines
from fcagraph.kernel.roles.reduction import (
    TimeLeft,
    clarify,
    close_inessential,
    components,
    take_forced,
)
from fcagraph.kernel.roles.table import CrossLists
from fcagraph.kernel.roles.witnesses import WitnessSearch

# The local search first starts afresh after this cost, and then after twice as much each time.
_FIRST_RESTART = 100_000


class RoleSearch:
    """It has a cover and a bound at any time, and they improve as `steps` are taken."""

    def __init__(self, table: CrossLists, is_open: Flags) -> None:
        self._whole, self._asked = table, np.flatnonzero(is_open)
        self._table, self._is_open, merged = clarify(table, is_open)
        # Each cross of the clarified table stands for the first open one that was merged into it.
        self._originals = np.zeros(self._table.size, np.int64)
        self._originals[merged[self._asked[::-1]]] = self._asked[::-1]
        self._forced: list[Int64s] = []
        self._witnesses: list[int] = []
        self._parts: list[_Part] = []

    def steps(self, time_left: TimeLeft) -> Iterator[float]:
        """Take steps until the cover is proven minimal. Take no more once the time is up."""
        table, is_open = self._table, self._is_open
        close_inessential(table, is_open, time_left)
        self._forced, self._witnesses = take_forced(table, is_open, time_left)
        for crosses in components(table, is_open, time_left):
            if not time_left():
                return
            self._parts.append(_Part(table, crosses, time_left))
            is_open[crosses] = False
        yield from _in_turns(part.steps() for part in self._parts)

    @property
    def lower_bound(self) -> int:
        return len(self._outside_parts()) + sum(part.lower_bound for part in self._parts)

    def witnesses(self) -> Int64s:
        """Return crosses of which no two fit together. The bound is their number, or higher."""
        found = [self._outside_parts(), *(it.witnesses() for it in self._parts)]
        return np.sort(self._originals[np.concatenate(found)])

    def roles(self) -> list[Int32s]:
        """Return the intents of the best cover so far."""
        roles = [*self._forced, *by_lines(self._table, self._is_open)]
        roles += [role for part in self._parts for role in part.roles()]
        rows = (self._whole.owners[self._originals[role]] for role in roles)
        return [self._whole.intent(np.unique(it)) for it in rows]

    def _outside_parts(self) -> Int64s:
        """The witnesses of the forced roles, and one for any crosses that there was no time for."""
        return np.append(np.array(self._witnesses, np.int64), np.flatnonzero(self._is_open)[:1])


class _Part:
    """Open crosses that fit with no others, in a table of just their rows and columns."""

    def __init__(self, whole: CrossLists, crosses: Int64s, time_left: TimeLeft) -> None:
        rows, columns = np.unique(whole.owners[crosses]), np.unique(whole.rows.items[crosses])
        table, self._originals = whole.part(rows, columns)
        is_open, random = np.isin(self._originals, crosses), np.random.default_rng(0)
        self._witnesses = WitnessSearch(table, is_open, random)
        self._covers = CoverSearch(table, is_open, random)
        self._exact = ExactSearch(table, is_open, self._covers, time_left)

    @property
    def lower_bound(self) -> int:
        return max(len(self._witnesses.best), self._exact.bound)

    def witnesses(self) -> Int64s:
        return self._originals[self._witnesses.best]

    def roles(self) -> list[Int64s]:
        return [self._originals[role] for role in self._covers.conclude()]

    def steps(self) -> Iterator[float]:
        for cost in self._searches():
            yield cost
            if self.lower_bound >= len(self._covers.best):
                return

    def _searches(self) -> Iterator[float]:
        yield from self._witnesses.begin()
        yield from self._new_cover()
        yield from _in_turns([self._witnesses.improve(), self._cover_anew(), self._solve()])

    def _new_cover(self) -> Iterator[float]:
        return self._covers.begin(self._witnesses.best, self._witnesses.rivals)

    def _cover_anew(self) -> Iterator[float]:
        """A fresh start leaves a dead end, and profits from the witnesses found meanwhile."""
        allowed = _FIRST_RESTART
        while True:
            spent = 0.0
            for cost in self._covers.improve():
                yield cost
                if (spent := spent + cost) > allowed:
                    break
            allowed *= 2
            yield from self._new_cover()

    def _solve(self) -> Iterator[float]:
        # The other two go first. They often suffice, and they show which crosses are hard.
        yield 20_000
        yield from self._exact.improve(self._witnesses.best)


def _in_turns(searches: Iterable[Iterator[float]]) -> Iterator[float]:
    """Take the steps of all these searches, always of the one that has cost least so far."""
    waiting = [(0.0, number, search) for number, search in enumerate(searches)]
    while waiting:
        spent, number, search = heapq.heappop(waiting)
        if (cost := next(search, None)) is not None:
            heapq.heappush(waiting, (spent + cost, number, search))
            yield cost
