"""A concept's minimal generators: the shortest ways to ask for exactly its objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from fcagraph.analysis.sides import count_held
from fcagraph.context.cross_table import CrossTable
from fcagraph.context.object_bits import ObjectBits, bits_of
from fcagraph.core.limits import MAX_GENERATOR_STEPS, check_count
from fcagraph.core.names import Names, name_list
from fcagraph.core.wording import option
from fcagraph.errors import TooLargeError


@dataclass(frozen=True, slots=True)
class MinimalGenerator:
    """Attributes from which a concept's whole intent follows, though from no part of them."""

    attributes: tuple[str, ...]


def generators(
    context: CrossTable, attributes: Names = (), objects: Names = (), limit: int | None = None
) -> list[MinimalGenerator]:
    """The minimal generators of the concept that `find` gives, shortest first and then by name.

    >>> context = CrossTable.of({"duck": ["fly", "swim", "quack"], "owl": "fly", "cod": "swim"})
    >>> [it.attributes for it in generators(context, objects="duck")]
    [('quack',), ('fly', 'swim')]
    """
    check_count("limit", limit)
    objects = name_list(objects)
    asked = [*name_list(attributes), *(context.intent(objects) if objects else ())]
    search = _Search(context, context.intent(context.extent(asked)))
    found: list[tuple[str, ...]] = []
    for size in count():
        if limit is not None and len(found) >= limit:
            break
        found += sorted(search.of_size(size))
        if not search.was_cut:
            break
    return list(map(MinimalGenerator, found[:limit]))


class _Search:
    """A generator shuts out every object outside the extent, so it is a minimal hitting set.

    The search is MMCS (Murakami and Uno, 2014). It takes an object that is still let in, and tries
    each attribute that this one lacks. Every chosen attribute must stay the only one to shut out
    some object.
    """

    def __init__(self, context: CrossTable, intent: tuple[str, ...]) -> None:
        self._context, self._intent, self._objects = context, intent, ObjectBits(context)
        held = count_held(context, context.number_attributes(intent))
        self._outside = bits_of(held < len(intent))
        # An object that lacks few of the attributes leaves few to try, so those are taken first.
        self._layers = [bits_of(held == it) for it in np.unique(held)[::-1]]
        self._steps, self._step_cost = 0, 1 + len(context.objects) // 10_000
        self.was_cut = False

    def of_size(self, size: int) -> Iterator[tuple[str, ...]]:
        """Those with this many attributes. Afterwards `was_cut` tells if there may be longer."""
        self.was_cut = False
        return self._grow([], [], self._outside, list(self._intent), size)

    def _grow(
        self, chosen: list[str], alone: list[int], let_in: int, free: list[str], size: int
    ) -> Iterator[tuple[str, ...]]:
        """Add attributes from `free` until no object is `let_in`.

        `alone` has, for each attribute chosen, the objects that only this one shuts out.
        """
        if len(chosen) == size:
            self.was_cut |= bool(let_in)
            if not let_in:
                yield tuple(sorted(chosen))
        elif let_in:
            self._spend(len(free), size)
            nearest = next(filter(None, (let_in & it for it in self._layers)))
            row = set(self._context.row(nearest.bit_length() - 1))
            # An attribute is free only after its own turn, so that no set is found twice.
            later = [it for it in free if it in row]
            for name in (it for it in free if it not in row):
                having = self._objects[name]
                if all(still := [it & having for it in alone]):
                    left = let_in & having
                    yield from self._grow(
                        [*chosen, name], [*still, let_in ^ left], left, later, size
                    )
                    later.append(name)

    def _spend(self, steps: int, size: int) -> None:
        self._steps += steps * self._step_cost
        if self._steps > MAX_GENERATOR_STEPS:
            raise TooLargeError(
                f"This concept has too many candidates for generators of {size:,} attributes. "
                f"A small {option('limit')} stops at shorter ones, if there are any."
            )
