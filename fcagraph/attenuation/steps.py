"""The attenuation process. The two update rules themselves are in `kernel/removal.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from fcagraph.base import BaseLattice
from fcagraph.blueprint import Blueprint
from fcagraph.construction import construct, rows_of
from fcagraph.edits.change import Change
from fcagraph.edits.difference import Difference
from fcagraph.edits.editable import EditOptions, Names
from fcagraph.edits.follow import note_fates
from fcagraph.edits.interrupts import holding_interrupts
from fcagraph.edits.requests import keep_order, remove_attributes
from fcagraph.edits.transition import apply
from fcagraph.errors import InputError
from fcagraph.ids import ID_MASK
from fcagraph.kernel.columns import pack_columns
from fcagraph.kernel.diagram import NONE
from fcagraph.kernel.index import find_all
from fcagraph.kernel.removal import prepare_removal, remove_attribute
from fcagraph.kernel.tree import couplings, survivors, top_down
from fcagraph.kernel.update import compacted, renumber_attributes
from fcagraph.lattice import Lattice
from fcagraph.table import index_diagram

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
            if value is not None and value < 0:
                raise InputError(f"{name} cannot be negative, as {value} is.")

    def __bool__(self) -> bool:
        return any(value is not None for value in vars(self).values())

    def is_reached(self, steps: int, attributes: int, concepts: int) -> bool:
        return (
            (self.steps is not None and steps >= self.steps)
            or attributes <= (self.keep or 0)
            or (concepts <= (self.until_concepts or 0))
        )


class Attenuation(Iterator[Step]):
    """Yields each `Step` when asked for it. The lattice that it started from is not changed.

    Attributes
    ----------
    steps
        The steps so far.
    start
        The concepts, links and tree nodes before the first.
    attributes
        How many there were then.
    """

    _values: NDArray[np.float64]
    _size: tuple[int, int, int]

    def __init__(
        self, source: BaseLattice, stop: Stop, protect: Names, decays: tuple[float, float]
    ) -> None:
        self._source, self._stop, self._decays = source, stop, tuple(map(float, decays))
        self._blueprint = blueprint = source.blueprint
        context = blueprint.context
        self._protected = np.zeros(len(context.attributes), np.bool_)
        self._protected[context.number_attributes(protect)] = True
        self._names = np.array(context.attributes, object)
        self._left = blueprint.order  # the attributes not yet deleted
        self._deleted_at = np.full(len(self._names), len(self._names))
        self._diagram = construct(blueprint)
        self._nodes = top_down(self._diagram)
        self._index = index_diagram(self._diagram, blueprint.hashes)
        columns = pack_columns(rows_of(context), context.supports >= max(blueprint.threshold, 1))
        self._removal = prepare_removal(self._diagram, columns, blueprint.hashes, blueprint.ranks)
        self.steps: list[Step] = []
        self.attributes = len(self._names)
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
            self._diagram, self._index, leaf = remove_attribute(
                self._diagram, self._index, self._removal, attribute
            )
            self._left, self._deleted_at[attribute] = np.delete(left, place), number
            self._measure(tree_changed=self._removal.introducers[attribute] != NONE)
            name, value = self._names[attribute], float(values[place])
            step = Step(number, name, "leaf" if leaf else "branch", value, *self._size, before)
            self.steps.append(step)
        return step

    def run(self) -> list[Step]:
        """Take the remaining steps, and return all."""
        for _ in self:
            pass
        return self.steps

    def lattice(self) -> Lattice:
        """The lattice as the steps so far have left it."""
        blueprint = self._blueprint
        difference = note_fates(blueprint, keep_order(blueprint, self._difference(blueprint)))
        transition = apply(blueprint, difference)
        diagram = compacted(self._diagram, self._nodes, len(self._names))
        renumber_attributes(diagram, transition.columns, len(self._names))
        return Lattice(transition.after, diagram)

    def apply(self, **options: Unpack[EditOptions]) -> Change:
        """Take the remaining steps, and commit all to the source lattice as one revision."""
        if not self._stop:
            raise InputError(
                "Applying every step would leave no attribute to speak of. "
                "Give --steps, --keep or --until-concepts."
            )
        self.run()
        return self._source._edit(self._difference, options, prefix="attenuate: ")

    def plot(self, path: str | Path) -> None:
        """Take the remaining steps, and draw the couplings and the size, as SVG, PNG or PDF."""
        from fcagraph.attenuation.plot import plot

        plot(self.run(), self.start, Path(path))

    def _difference(self, blueprint: Blueprint) -> Difference:
        start = self._blueprint
        if blueprint is not start and (
            blueprint.settings != start.settings or blueprint.context != start.context
        ):
            raise InputError("The lattice was edited after the attenuation began. Run it again.")
        return remove_attributes(blueprint, [step.deleted for step in self.steps])

    def _measure(self, tree_changed: bool) -> None:
        """Find the couplings and the size. The diagram lacks a bottom without objects."""
        if tree_changed:
            self._nodes, self._links, self._minimal = survivors(self._diagram, self._nodes)
            self._values = couplings(self._diagram, self._nodes, len(self._names), *self._decays)
        bottom = self._blueprint.hashes[self._left].sum(keepdims=True) & ID_MASK
        empty = int(self._blueprint.threshold == 0 and find_all(self._index, bottom)[0] == NONE)
        nodes = len(self._nodes)
        self._size = nodes + empty, self._links + self._minimal * empty, nodes

    def _couplings_at(self, step: int, values: NDArray[np.float64]) -> dict[str, float]:
        left = self._blueprint.order[self._deleted_at[self._blueprint.order] >= step]
        return dict(zip(self._names[left].tolist(), values[left].tolist(), strict=True))
