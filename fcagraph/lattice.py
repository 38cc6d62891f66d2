"""A concept lattice in memory."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

import numpy as np

from fcagraph.analysis.memory import MemoryView
from fcagraph.analysis.view import View
from fcagraph.base import BaseLattice, Result
from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent
from fcagraph.construction import construct_or_advise
from fcagraph.context import Context, read_source
from fcagraph.edits.change import Change
from fcagraph.edits.difference import Difference
from fcagraph.edits.history import FIRST_MARKS, Entry, Head, Plan
from fcagraph.edits.interrupts import holding_interrupts
from fcagraph.edits.patch import patch
from fcagraph.edits.propose import propose
from fcagraph.formats.source import Readable
from fcagraph.ids import no_tree_node, parse_id
from fcagraph.kernel.compiled import Int64s
from fcagraph.kernel.diagram import CONCEPTS, NONE, Diagram
from fcagraph.kernel.index import Index, find_all
from fcagraph.kernel.lists import named
from fcagraph.kernel.tree import attribute_lists, count_links, couplings, lower_links, top_down
from fcagraph.limits import MAX_CONCEPTS
from fcagraph.records import Explanation, Info, Revision
from fcagraph.reporting import Progress, silent
from fcagraph.table import (
    Table,
    id_texts,
    index_diagram,
    optional_ids,
    whole_table,
)
from fcagraph.tree import Row, Walk, list_terms, strongest_first


class Lattice(BaseLattice):
    """A concept lattice in memory. `Lattice.build` makes one.

    >>> lattice = Lattice.build(Context({"duck": ["flies", "swims"], "owl": ["flies"]}))
    >>> [(concept.intent, concept.support) for concept in lattice]
    [(('flies',), 2), (('flies', 'swims'), 1)]
    >>> print(lattice.add_object("cod", ["swims"]))
    2 concepts created, 0 removed, 0 modified; 3 links added, 0 removed; 2 tree nodes moved
    """

    def __init__(self, blueprint: Blueprint, diagram: Diagram) -> None:
        self.diagram = diagram
        self._view: MemoryView | None = None
        self._head = Head(blueprint, 1, *measure(blueprint, diagram), FIRST_MARKS)
        self._entries, self._times = (
            [Entry("build", Difference(), FIRST_MARKS)],
            [datetime.now(UTC)],
        )

    @classmethod
    def build(
        cls,
        context: Context,
        min_support: int | str | None = None,
        max_concepts: int = MAX_CONCEPTS,
        order: Iterable[str] | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Build a context's lattice with AddIntent.

        Parameters
        ----------
        min_support
            A count of objects, or a percentage such as `"5%"`: build only that iceberg.
        max_concepts
            Past this, raise TooLargeError with a `min_support` that fits.
        order
            Pin the tree's attribute order, with these attributes first.
        """
        blueprint = Blueprint.of(context, min_support, max_concepts, order)
        return cls(blueprint, construct_or_advise(blueprint, progress))

    @classmethod
    def restore(
        cls, backup: Readable, max_concepts: int = MAX_CONCEPTS, progress: Progress = silent
    ) -> Self:
        """Build the lattice of a JSON export, with the threshold and the order that it had."""
        context, settings = read_source(backup, {"as_": "json"})
        return cls.build(context, max_concepts=max_concepts, progress=progress, **settings)

    @property
    def blueprint(self) -> Blueprint:
        return self._head.blueprint

    @cached_property
    def _index(self) -> Index:
        return index_diagram(self.diagram, self.blueprint.hashes)

    def info(self) -> Info:
        return self._head.info(None)

    def table(self) -> Table:
        return whole_table(self.blueprint, self.diagram)

    def log(self, limit: int | None = None) -> list[Revision]:
        numbers = range(len(self._entries), 0, -1)[:limit]
        return [Revision(n, self._times[n - 1], self._entries[n - 1].summary) for n in numbers]

    def __repr__(self) -> str:
        return f"<Lattice: {len(self):,} concepts, {self.link_count:,} links>"

    def _ask(self, question: Callable[[View], Result]) -> Result:
        if self._view is None or self._view.info.revision != self._head.revision:
            self._view = MemoryView(self._head, self.diagram, self._index)
        return question(self._view)

    def _commit(self, plan: Plan, consent: Consent) -> Change:
        proposal = propose(self._head, lambda first, last: self._entries[first - 1 : last], plan)
        if consent.dry_run or not proposal.change:
            return proposal.change
        index = self._index
        with holding_interrupts() as hold:
            self.diagram, self._index = patch(self.diagram, index, proposal)
            self._head = proposal.head
            self._entries.append(proposal.entry)
            self._times.append(datetime.now(UTC))
            hold.landed = f"the edit was made, as revision {proposal.head.revision}"
        return proposal.applied

    def _coupling(self, leaf_decay: float, branch_decay: float) -> dict[str, float]:
        names, order = self.context.attributes, top_down(self.diagram)
        values = couplings(self.diagram, order, len(names), float(leaf_decay), float(branch_decay))
        return strongest_first(dict(zip(names, values.tolist(), strict=True)), self._ranks())

    def _explain(
        self, attribute: str, decays: tuple[float, float], limit: int | None
    ) -> Explanation:
        attribute = self.context.attributes[self.context.number_attributes([attribute])[0]]
        terms = self._walk(None, lambda walk: list_terms(walk, attribute, *decays))
        return Explanation(
            attribute, sum((it.share for it in terms), 0.0), len(terms), terms[:limit]
        )

    def _ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(self.attribute_order)}

    def _walk(self, root: str | None, work: Callable[[Walk], Result]) -> Result:
        diagram, index = self.diagram, self._index
        parents = diagram.concepts["parent"]

        def below(numbers: Int64s) -> Int64s:
            lower, upper = lower_links(diagram, numbers)
            children: Int64s = lower[parents[lower] == upper]
            return children

        def rows(numbers: Int64s) -> list[Row]:
            above = np.where(parents[numbers] == NONE, NONE, index.ids[parents[numbers]])
            labels = named(attribute_lists(diagram, numbers, False), self.context.attributes)
            branches = np.sort(parents[below(numbers)])
            degrees = np.searchsorted(branches, numbers, "right") - np.searchsorted(
                branches, numbers
            )
            supports = diagram.concepts["support"][numbers].tolist()
            ids = id_texts(index.ids[numbers])
            return list(
                zip(ids, optional_ids(above), labels, supports, degrees.tolist(), strict=True)
            )

        def children(ids: list[str]) -> list[Row]:
            return rows(below(find_all(index, np.array(list(map(int, ids)), np.int64))))

        id = str(self.blueprint.top_id if root is None else root)
        start = find_all(index, np.array([parse_id(id)]))
        if start[0] == NONE:
            if root is not None:
                raise no_tree_node(id)
            return work(Walk(None, 0, {}, children))
        depth, node = 0, parents[start[0]]
        while node != NONE:
            depth, node = depth + 1, parents[node]
        return work(Walk(rows(start)[0], depth, self._ranks(), children))


def measure(blueprint: Blueprint, diagram: Diagram) -> tuple[int, int]:
    """The number of concepts and links of a freshly built diagram, with its empty bottom."""
    links, minimal = count_links(diagram)
    bottom = blueprint.has_empty_bottom
    return int(diagram.used[CONCEPTS]) + bottom, links + minimal * bottom
