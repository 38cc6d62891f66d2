"""The attenuation process. The two update rules themselves are in `kernel/removal.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fcagraph.core.ids import ID_MASK
from fcagraph.core.interrupts import holding_interrupts
from fcagraph.core.limits import check_count
from fcagraph.core.names import Names
from fcagraph.kernel import NONE, AttributeRemover, Diagram, Int64s, compacted, couplings
from fcagraph.lattice.arrays import index_diagram
from fcagraph.lattice.build import construct, rows_of
from fcagraph.lattice.concept_tree import Decays
from fcagraph.lattice.definition import Definition

# Couplings this close, relatively, are a tie.
_TIE = 1e-9


@dataclass(frozen=True, slots=True)
class Step:
    """One deletion. `step` counts from 0, and the counts are of what is left after it."""

    step: int
    deleted: str
    rule: Literal["leaf", "branch"]
    coupling: float
    concepts: int
    links: int
    nodes: int
    _couplings: Callable[[], dict[str, float]] = field(repr=False, compare=False)

    @property
    def couplings(self) -> dict[str, float]:
        """All couplings before the step, in attribute order. Made anew each time, to save room."""
        return self._couplings()


@dataclass(frozen=True)
class Stop:
    steps: int | None = None
    keep: int | None = None
    until_concepts: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_count(f"value of {name}", value)

    def __bool__(self) -> bool:
        return any(value is not None for value in vars(self).values())

    def is_reached(self, steps: int, attributes: int, concepts: int) -> bool:
        return (
            (self.steps is not None and steps >= self.steps)
            or attributes <= (self.keep or 0)
            or (concepts <= (self.until_concepts or 0))
        )


class Attenuator(Iterator[Step]):
    """Takes each `Step` when asked for it, on a diagram of its own.

    `steps` has those taken so far, and `start` counts the concepts, links and tree nodes before.
    """

    _values: NDArray[np.float64]
    _size: tuple[int, int, int]

    def __init__(self, definition: Definition, stop: Stop, protect: Names, decays: Decays) -> None:
        self._definition, self._stop, self._decays = definition, stop, decays
        context = definition.context
        self._protected = np.zeros(len(context.attributes), np.bool_)
        self._protected[context.number_attributes(protect)] = True
        self._names = np.array(context.attributes, object)
        self._left = definition.order  # the attributes not yet deleted
        self._deleted_at = np.full(len(self._names), len(self._names))
        diagram, hashes = construct(definition), definition.hashes
        self._nodes = diagram.top_down()
        index, frequent = (
            index_diagram(diagram, hashes),
            context.supports >= max(definition.threshold, 1),
        )
        self._remover = AttributeRemover(
            diagram, index, rows_of(context), frequent, hashes, definition.ranks
        )
        self.steps: list[Step] = []
        self._measure(tree_changed=True)
        self.start = self._size

    def __next__(self) -> Step:
        left, open_to_it = self._left, ~self._protected[self._left]
        if not open_to_it.any() or self._stop.is_reached(len(self.steps), len(left), self._size[0]):
            raise StopIteration
        values, number = self._values[left], len(self.steps)
        weakest = open_to_it & (values <= values[open_to_it].min() * (1 + _TIE))
        place = np.flatnonzero(weakest)[-1]
        attribute, before = int(left[place]), partial(self._couplings_at, number, self._values)
        with holding_interrupts():
            leaf = self._remover.remove(attribute)
            self._left, self._deleted_at[attribute] = np.delete(left, place), number
            self._measure(tree_changed=self._remover.has_nodes(attribute))
            name, value = self._names[attribute], float(values[place])
            step = Step(number, name, "leaf" if leaf else "branch", value, *self._size, before)
            self.steps.append(step)
        return step

    def diagram(self, columns: Int64s) -> Diagram:
        """A copy of the diagram as it stands, in which attribute `columns[i]` has the number i."""
        diagram = compacted(self._remover.diagram, self._nodes, len(self._names))
        diagram.renumber_attributes(columns, len(self._names))
        return diagram

    def _measure(self, tree_changed: bool) -> None:
        """Find the couplings and the size. The diagram lacks a bottom without objects."""
        if tree_changed:
            self._nodes, self._links, self._minimal = self._remover.diagram.survivors(self._nodes)
            self._values = couplings(
                self._remover.diagram, self._nodes, len(self._names), *self._decays
            )
        bottom = self._definition.hashes[self._left].sum(keepdims=True) & ID_MASK
        empty = int(
            self._definition.threshold == 0 and self._remover.index.find_all(bottom)[0] == NONE
        )
        nodes = len(self._nodes)
        self._size = nodes + empty, self._links + self._minimal * empty, nodes

    def _couplings_at(self, step: int, values: NDArray[np.float64]) -> dict[str, float]:
        left = self._definition.order[self._deleted_at[self._definition.order] >= step]
        return dict(zip(self._names[left].tolist(), values[left].tolist(), strict=True))
