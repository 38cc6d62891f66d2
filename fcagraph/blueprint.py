"""Everything that determines a lattice and its tree."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fcagraph.context import Context
from fcagraph.errors import InputError
from fcagraph.ids import attribute_hash, concept_id
from fcagraph.limits import MAX_CONCEPTS

# More concepts than any machine holds, and still a number that Neo4j can store.
_NO_LIMIT = 10**15


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A context, the iceberg's threshold (0 for the whole lattice), and any pinned order."""

    context: Context
    min_support: int = 0
    pinned: tuple[str, ...] | None = None
    max_concepts: int = MAX_CONCEPTS

    @classmethod
    def of(
        cls,
        context: Context,
        min_support: int | str | None = None,
        max_concepts: int = MAX_CONCEPTS,
        order: Iterable[str] | None = None,
    ) -> Self:
        """Check a user's settings."""
        if not isinstance(context, Context):
            raise InputError(f"Expected a Context, not {context!r}. Context.read opens a file.")
        if max_concepts < 1:
            raise InputError(f"The size limit must be at least 1 concept, not {max_concepts}.")
        min_support = 0 if min_support is None else min_support
        pinned = None if order is None else cls(context).order_starting_with(order)
        limit = int(min(max_concepts, _NO_LIMIT))
        return cls(context, support_count(min_support, len(context.objects)), pinned, limit)

    @classmethod
    def from_settings(cls, context: Context, settings: Mapping[str, Any]) -> Self:
        """The blueprint of a new context, which has no reading yet, and of stored `settings`."""
        context.reading = settings["reading"]
        pinned = None if settings["pinned"] is None else tuple(settings["pinned"])
        return cls(context, settings["min_support"], pinned, settings["max_concepts"])

    @cached_property
    def order(self) -> NDArray[np.int64]:
        """The attribute numbers in attribute order: more objects first, then the later name."""
        context = self.context
        if self.pinned is not None:
            return np.array(context.number_attributes(self.pinned), np.int64)
        by_name = sorted(range(len(context.attributes)), key=context.attributes.__getitem__)
        numbers = np.array(by_name[::-1], np.int64)
        return numbers[np.argsort(-context.supports[numbers], kind="stable")]

    @cached_property
    def ranks(self) -> NDArray[np.int64]:
        """Each attribute's place in the order, from 0."""
        return np.argsort(self.order)

    @cached_property
    def hashes(self) -> NDArray[np.int64]:
        return np.array(list(map(attribute_hash, self.context.attributes)), np.int64)

    @property
    def attribute_order(self) -> tuple[str, ...]:
        return tuple(self.context.attributes[number] for number in self.order.tolist())

    def order_starting_with(self, first: Iterable[str]) -> tuple[str, ...]:
        """These attributes, and then the others in their present order."""
        names = [self.context.attributes[at] for at in self.context.number_attributes(first)]
        return tuple(dict.fromkeys((*names, *self.attribute_order)))

    @property
    def threshold(self) -> int:
        """The least support in the lattice. The top is there whatever `min_support` is."""
        return min(self.min_support, len(self.context.objects))

    @cached_property
    def bottom_support(self) -> int:
        offsets = self.context.offsets
        return int(np.count_nonzero(offsets[1:] - offsets[:-1] == len(self.context.attributes)))

    @property
    def has_empty_bottom(self) -> bool:
        """Whether the lattice has a concept without objects, the one that is not in the tree."""
        return self.threshold == self.bottom_support == 0

    @cached_property
    def top_id(self) -> str:
        shared = np.flatnonzero(self.context.supports == len(self.context.objects))
        return concept_id(self.context.attributes[number] for number in shared.tolist())

    @cached_property
    def bottom_id(self) -> str | None:
        """None if the bottom lies below the threshold."""
        present = self.bottom_support >= self.threshold
        return concept_id(self.context.attributes) if present else None

    @property
    def settings(self) -> dict[str, Any]:
        """All but the crosses, as plain JSON values."""
        return {
            "min_support": self.min_support,
            "pinned": None if self.pinned is None else list(self.pinned),
            "max_concepts": self.max_concepts,
            "reading": dict(self.context.reading),
        }

    @property
    def backup_settings(self) -> dict[str, Any]:
        """What a JSON export carries beside the context, as keywords of `of`."""
        return {"min_support": self.min_support, "order": self.settings["pinned"]}


def support_count(min_support: int | str, objects: int) -> int:
    """A count of objects, from a count or from a percentage such as `"60%"`, rounded up."""
    text = str(min_support).strip()
    if isinstance(min_support, str | Integral):
        if re.fullmatch(r"[0-9]{1,18}", text):
            return int(text)
        if match := re.fullmatch(r"([0-9]{1,3}(\.[0-9]{0,18})?|\.[0-9]{1,18}) ?%", text):
            share = Fraction(match[1]) / 100
            if share <= 1:
                return math.ceil(share * objects)
    raise InputError(
        "The minimum support is a count of objects, such as 50, or a percentage up to 100, "
        f"such as 2.5%, not {min_support!r}."
    )
