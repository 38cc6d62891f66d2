"""Find the rows and columns that are duplicates, or that follow from others."""

from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np

from fcagraph.analysis.sides import Side, sides, sorted_names, table
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.results import Results, Tabular
from fcagraph.kernel import reducible_rows


@dataclass(frozen=True, slots=True)
class Redundant:
    """An object or attribute whose crosses are exactly those shared by all of `follows_from`.

    `reason` is "duplicate", of the one name given, or "reducible". A full row or column is
    reducible and follows from nothing.
    """

    name: str
    reason: str
    follows_from: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Redundancy(Tabular):
    """The redundant objects and the redundant attributes, each sorted by name."""

    objects: tuple[Redundant, ...]
    attributes: tuple[Redundant, ...]

    def _rows(self) -> Results[dict[str, object]]:
        sides = ("attribute", self.attributes), ("object", self.objects)
        return Results({"kind": kind} | asdict(it) for kind, side in sides for it in side)


def redundant(context: CrossTable, *, progress: Progress = silent) -> Redundancy:
    """Find the objects and attributes that can all go without changing the lattice's shape.

    Among equal rows, the first by name stays and the others are its duplicates. The row that stays
    is reducible if it is the intersection of other rows. It is then listed with some rows that give
    that intersection and are not redundant themselves, though other choices may do as well. The
    same holds for columns. What is not listed is the reduced context. Removing objects does change
    the supports, and with them the tree and the couplings.

    Memory follows the number of crosses. Each distinct row is compared with the longer irreducible
    rows that have its rarest attribute, and likewise each column.

    >>> rows = {"duck": ["flies", "swims"], "owl": ["flies", "hunts"], "bat": ["flies"]}
    >>> redundant(CrossTable.of(rows)).objects
    (Redundant(name='bat', reason='reducible', follows_from=('duck', 'owl')),)
    """
    objects, attributes = sides(context)
    return Redundancy(
        _redundant(objects, attributes, progress, "Comparing objects"),
        _redundant(attributes, objects, progress, "Comparing attributes"),
    )


def _redundant(rows: Side, columns: Side, progress: Progress, stage: str) -> tuple[Redundant, ...]:
    order = rows.by_size()
    offsets, crosses = table(rows, order, columns, np.argsort(-columns.sizes))
    names, packed = rows.named(order), crosses.tobytes()
    found, distinct = [], np.ones(len(names), np.bool_)
    firsts: dict[bytes, str] = {}
    for number, (start, end) in enumerate(pairwise((offsets * crosses.itemsize).tolist())):
        first = firsts.setdefault(packed[start:end], names[number])
        if first != names[number]:
            distinct[number] = False
            found.append(Redundant(names[number], "duplicate", (first,)))

    names, lengths = list(firsts.values()), np.diff(offsets)
    offsets, crosses = np.append(0, np.cumsum(lengths[distinct])), crosses[distinct.repeat(lengths)]
    for row, others in reducible_rows(offsets, crosses, len(columns.names), progress, stage):
        found.append(Redundant(names[row], "reducible", sorted_names(names, others)))
    return tuple(sorted(found, key=lambda entry: entry.name))
