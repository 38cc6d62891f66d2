"""The fewest roles that give each object exactly its attributes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from time import monotonic

import numpy as np

from fcagraph.analysis.cover import cover
from fcagraph.analysis.roles.naming import changes, given_roles, named, with_roles
from fcagraph.analysis.roles.numbering import Numbering
from fcagraph.analysis.roles.results import Role, Roles
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.interrupts import Hold, holding_interrupts
from fcagraph.core.reporting import Progress, silent
from fcagraph.errors import InputError, TooLargeError
from fcagraph.kernel import (
    Int32s,
    Int64s,
    RoleSearch,
    assign,
    compile_timer,
    covered_by,
    prefer,
    without_needless,
)


def mine(
    context: CrossTable,
    seconds: float,
    kept: Sequence[Role] = (),
    given: CrossTable | None = None,
    progress: Progress = silent,
) -> Roles:
    """Find the fewest roles that the time allows. Ctrl-C ends the search as the time limit does.

    The objects of `given` are fixed roles. They stay, as do the fixed ones among the `kept` roles.
    So do the other kept roles, where that costs no more roles.

    >>> found = mine(CrossTable.of({"ann": ["a", "b"], "bob": ["a", "c"]}), seconds=10)
    >>> [(role.attributes, role.objects) for role in found.roles], found.proven
    ([(('a', 'b'), ('ann',)), (('a', 'c'), ('bob',))], True)
    """
    if not isinstance(seconds, Real) or not 0 <= seconds < math.inf:
        raise InputError(f"The time limit must be a number of seconds from 0, not {seconds!r}.")
    earlier = with_roles(kept, given_roles(context, given, fixed=True) if given else [])
    fixed = [role for role in earlier if role.fixed]
    with compile_timer() as compiling:
        clock = _Clock(seconds, compiling, progress)
        numbering = Numbering(context)
        covered = numbering.counts(numbering.role(role.attributes) for role in fixed)
        search = RoleSearch(numbering.table, covered == 0)
        greedy = _run(search, context, clock)
    old = [numbering.role(role.attributes) for role in earlier if not role.fixed]
    others = [numbering.role(attributes) for attributes in greedy]
    mined = _best(numbering, search, covered, old, others)

    mined.sort(key=lambda role: (-len(role), role.tolist()))
    roles = [*fixed, *(Role("", numbering.attribute_names(role)) for role in mined)]
    roles = assigned(numbering, roles)
    # The roles with most grants come first, and get the lowest numbers.
    roles.sort(key=lambda role: (not role.fixed, -len(role.objects) * len(role.attributes)))
    roles = named(roles, earlier)
    witnesses, bound = numbering.cross_names(search.witnesses()), search.lower_bound
    return Roles(
        roles=tuple(roles),
        lower_bound=len(fixed) + bound,
        proven=len(mined) == bound,
        witnesses=tuple(witnesses),
        raised_by_solver=bound - len(witnesses),
        interrupted=clock.hold.interrupted,
        changes=tuple(changes(kept, roles)) if kept else (),
    )


def assigned(numbering: Numbering, roles: Sequence[Role]) -> list[Role]:
    """The roles with the objects that need them. An object gives up the later roles first."""
    members = assign(numbering.table, [numbering.role(role.attributes) for role in roles])
    pairs = zip(roles, members, strict=True)
    return [replace(role, objects=numbering.object_names(rows)) for role, rows in pairs]


class _Clock:
    """Time spent on compiling does not count, so a first run finds what later ones do."""

    def __init__(self, seconds: float, compiling: Callable[[], float], progress: Progress) -> None:
        self.seconds, self._compiling, self._progress = seconds, compiling, progress
        self._start, self._tenths = monotonic(), 0
        self.hold = Hold()

    def left(self) -> float:
        """The seconds that are left, which after Ctrl-C are none."""
        elapsed = monotonic() - self._start - self._compiling()
        if self._tenths < (tenths := int(10 * elapsed)):
            self._tenths = tenths
            self._progress("Mining roles", tenths, math.ceil(10 * self.seconds))
        return 0 if self.hold.interrupted else max(self.seconds - elapsed, 0)


def _run(search: RoleSearch, context: CrossTable, clock: _Clock) -> list[tuple[str, ...]]:
    """Search until the end. If half of the time does not suffice, return `cover`'s factors too."""
    greedy, ended = None, False
    try:
        with holding_interrupts() as clock.hold:
            for _ in search.steps(clock.left):
                if not clock.left():
                    break
                if greedy is None and clock.left() < clock.seconds / 2:
                    greedy = _greedy(context, clock)
            ended = True
    except KeyboardInterrupt:
        # The first Ctrl-C is held back until here. Only a second one cuts a step short.
        if not ended:
            raise
    return greedy or []


def _greedy(context: CrossTable, clock: _Clock) -> list[tuple[str, ...]]:
    """The factors of `cover`, so that the result is never worse, or none if time runs out."""

    def watch(stage: str, done: int, total: int) -> None:
        if not clock.left():
            raise TimeoutError

    with suppress(TimeoutError, TooLargeError):
        return [factor.attributes for factor in cover(context, progress=watch).factors]
    return []


def _best(
    numbering: Numbering,
    search: RoleSearch,
    covered: Int64s,
    old: list[Int32s],
    greedy: list[Int32s],
) -> list[Int32s]:
    """The smallest cover at hand, with as many old roles as may be. `covered` counts fixed ones."""
    table, found = numbering.table, search.roles()
    if len(found) == search.lower_bound and not old:
        return found

    def covers() -> Iterator[list[Int32s]]:
        yield old
        yield prefer(table, found, old, covered) if old else found
        if len(found) > search.lower_bound:
            yield greedy
            rows = np.split(table.rows.items, table.rows.offsets[1:-1])
            if len(distinct := {row.tobytes(): row for row in rows if len(row)}) < len(found):
                yield list(distinct.values())

    def needed(roles: list[Int32s]) -> list[Int32s]:
        blocks = [covered_by(table, role) for role in roles]
        return [roles[number] for number in without_needless(blocks, covered)]

    whole = (roles for roles in covers() if (covered + numbering.counts(roles)).all())
    return min(map(needed, whole), key=len)
