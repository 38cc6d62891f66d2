"""The attenuation process. The two update rules themselves are in `kernel/removal.py`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack

import numpy as np

from fcagraph.base import BaseLattice
from fcagraph.blueprint import Blueprint
from fcagraph.construction import construct, rows_of
from fcagraph.edits.change import Change
from fcagraph.edits.difference import Difference
from fcagraph.edits.editable import EditOptions, Names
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
    """One deletion. `step` counts from 0, and `couplings`, in attribute order, are those before it.

    The counts are of what is left after it.
    """

    step: int
    deleted: str
    rule: Literal["leaf", "branch"]
    couplings: dict[str, float]
    concepts: int
    links: int
    nodes: int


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
            steps == self.steps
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
    """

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
        self._diagram = construct(blueprint)
        self._nodes = top_down(self._diagram)
        self._index = index_diagram(self._diagram, blueprint.hashes)
        columns = pack_columns(rows_of(context), context.supports >= max(blueprint.threshold, 1))
        self._removal = prepare_removal(self._diagram, columns, blueprint.hashes, blueprint.ranks)
        self.steps: list[Step] = []
        self.start = self._size = self._measure()

    def __next__(self) -> Step:
        left, open_to_it = self._left, ~self._protected[self._left]
        if not open_to_it.any() or self._stop.is_reached(len(self.steps), len(left), self._size[0]):
            raise StopIteration
        values = couplings(self._diagram, self._nodes, len(self._names), *self._decays)[left]
        weakest = open_to_it & (values <= values[open_to_it].min() * (1 + _TIE))
        place = np.flatnonzero(weakest)[-1]
        with holding_interrupts():
            self._diagram, self._index, leaf = remove_attribute(
                self._diagram, self._index, self._removal, int(left[place])
            )
            self._left = np.delete(left, place)
            self._size = self._measure()
            before = dict(zip(self._names[left].tolist(), values.tolist(), strict=True))
            deleted, number = self._names[left[place]], len(self.steps)
            self.steps.append(
                Step(number, deleted, "leaf" if leaf else "branch", before, *self._size)
            )
        return self.steps[-1]

    def run(self) -> list[Step]:
        """Take the remaining steps, and return all."""
        for _ in self:
            pass
        return self.steps

    def lattice(self) -> Lattice:
        """The lattice as the steps so far have left it."""
        blueprint = self._blueprint
        transition = apply(blueprint, keep_order(blueprint, self._difference(blueprint)))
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

    def _measure(self) -> tuple[int, int, int]:
        """The concepts, links and tree nodes. The diagram lacks a bottom without objects."""
        self._nodes, links, minimal = survivors(self._diagram, self._nodes)
        bottom = self._blueprint.hashes[self._left].sum(keepdims=True) & ID_MASK
        empty = int(self._blueprint.threshold == 0 and find_all(self._index, bottom)[0] == NONE)
        return len(self._nodes) + empty, links + minimal * empty, len(self._nodes)
