"""The concepts that a change of rows may touch, found from the context alone.

AddIntent runs on the union of the old and the new rows, keeping only the concepts that hold a row
that differs. Call these the *region*. Every other concept keeps its objects, and can change in two
ways only: it is the closure, in one version, of a region intent that is not closed there, and so
gains or loses links; or it holds two attributes that swapped rank, and so may move in the tree.

The region and those two kinds are evaluated against each version. A concept or link that exists in
both versions is listed for both or for neither, so comparing the lists gives the exact change.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK, attribute_hash
from fcagraph.edits.transition import Transition
from fcagraph.kernel import (
    NONE,
    Diagram,
    Flags,
    Int64s,
    IntentEvaluator,
    Lists,
    build_diagram,
    hold_swaps,
)
from fcagraph.lattice.arrays import Concepts
from fcagraph.lattice.definition import Definition


class _Version(NamedTuple):
    """The old or the new context, as rows and columns of the union."""

    definition: Definition
    rows: Int64s
    columns: Int64s


def row_edit(transition: Transition, marked: Flags, limit: int) -> tuple[Concepts, Concepts]:
    """The concepts before and after. Raises TooLargeError if more than `limit` are in question.

    `marked` flags at least the rows of the union that belong to one version only.
    """
    before, after, union = transition.before, transition.after, transition.union
    old = _Version(before, np.arange(len(before.context.objects)), np.arange(len(before.hashes)))
    new = _Version(after, transition.rows, transition.columns)
    added = [attribute_hash(name) for name in transition.difference.added_attributes]
    hashes = np.concatenate((before.hashes, np.array(added, np.int64)))

    diagram, intents = _build(transition, union, marked, limit)
    region = np.arange(diagram.size)
    evaluator = IntentEvaluator(union, len(hashes), intents)
    # With no marked row the region is a bare top, which need not be closed.
    candidates, images, order, closed = intents, [], diagram.top_down(), bool(marked.any())
    for version in (old, new):
        evaluator.select_rows(version.rows)
        unclosed, closed_up = evaluator.closures(diagram, order, intents, closed)
        images.append(region.copy())
        images[-1][unclosed] = len(candidates.offsets) - 1 + np.arange(len(unclosed))
        candidates = candidates.followed_by(closed_up)
    candidates = candidates.followed_by(_may_move(transition, limit))

    # Keep the first of equal candidates. That is the region's own, if it has one.
    _, first, same = np.unique(candidates.sums(hashes), True, True)
    candidates, stable, region = candidates.take(first), first >= len(region), same[region]
    images = [same[image] for image in images]
    evaluator.include(candidates)
    lower, upper = diagram.lower_links(np.arange(len(region)))
    search = _Search(evaluator, candidates, stable, region, lower, upper, len(hashes))
    return search.evaluate(old, *images), search.evaluate(new, *images[::-1])


class _Search(NamedTuple):
    evaluator: IntentEvaluator
    candidates: Lists
    stable: Flags  # the candidates outside the region, which are closed in both versions
    region: Int64s  # the candidate for each concept of the region
    lower: Int64s  # the region's links, by its own numbers
    upper: Int64s
    column_count: int

    def evaluate(self, version: _Version, closure: Int64s, other_closure: Int64s) -> Concepts:
        """What exists in one version. `closure` maps the region to its closures there."""
        definition, region = version.definition, self.region
        numbers = np.full(self.column_count, NONE, np.int32)
        numbers[version.columns] = np.arange(len(version.columns))
        # Attributes that this version lacks give empty extents, wherever they rank.
        order = np.concatenate((version.columns[definition.order], np.flatnonzero(numbers == NONE)))
        self.evaluator.select_rows(version.rows)
        supports, labels = self.evaluator.supports_and_labels(self.candidates, order)
        exists = self.stable & (supports >= definition.min_support)
        exists[closure] = supports[closure] >= definition.threshold
        exists &= supports > 0

        # A region link whose lower end is not closed may lead to that end's closure instead, and
        # a concept that the other version lacks may lie just above its closure there.
        unclosed = other_closure != region
        lower = np.concatenate((closure[self.lower], other_closure[unclosed]))
        upper = np.concatenate((region[self.upper], region[unclosed]))
        links = exists[lower] & exists[upper]
        doubtful = links.copy()
        doubtful[: len(self.lower)] &= (closure != region)[self.lower]
        links[doubtful] = self.evaluator.covers(
            self.candidates, supports, lower[doubtful], upper[doubtful]
        )

        kept, positions = np.flatnonzero(exists), np.cumsum(exists) - 1
        intents, labels = (lists.take(kept) for lists in (self.candidates, labels))
        intents, labels = (Lists(at, numbers[items]) for at, items in (intents, labels))
        ids = intents.sums(definition.hashes)
        parents = (ids - labels.sums(definition.hashes)) & ID_MASK
        parents[supports[kept] == len(version.rows)] = NONE
        lower, upper = positions[lower[links]], positions[upper[links]]
        return Concepts(ids, supports[kept], parents, intents, labels, lower, upper)


def _build(
    transition: Transition, rows: Lists, marked: Flags | None, limit: int
) -> tuple[Diagram, Lists]:
    """A diagram over some rows of the union, and its intents."""
    supports = np.bincount(rows.items, minlength=transition.column_count)
    order = np.argsort(-supports, kind="stable")
    if marked is not None:
        held = np.zeros(len(supports), np.bool_)
        held[rows.take(np.flatnonzero(marked)).items] = True
        order = order[held[order]]
    threshold = transition.before.min_support
    diagram = build_diagram(*rows, supports, order, threshold, marked, limit)
    return diagram, diagram.intents(np.arange(diagram.size))


def swapped_attributes(transition: Transition) -> Flags:
    """Which columns of the union are ordered differently against some other afterwards."""
    old_attributes = transition.old_attributes[transition.after.order]
    old_attributes = old_attributes[old_attributes != NONE]
    ranks = transition.before.ranks[old_attributes]
    highest, lowest = np.maximum.accumulate(ranks), np.minimum.accumulate(ranks[::-1])[::-1]
    swapped = np.zeros(transition.column_count, np.bool_)
    swapped[old_attributes[(highest > ranks) | (lowest < ranks)]] = True
    return swapped


def _may_move(transition: Transition, limit: int) -> Lists:
    """The intents that hold a renamed attribute, or two that swapped rank."""
    before, swapped = transition.before, swapped_attributes(transition)
    renamed, new_ranks = np.zeros((2, transition.column_count), np.int64)
    renamed[before.context.number_attributes(transition.difference.renamed_attributes)] = 1
    new_ranks[transition.columns] = transition.after.ranks

    def affected(lists: Lists) -> Lists:
        flags = np.zeros(len(lists.offsets) - 1, np.bool_)
        if swapped.any():
            flags |= hold_swaps(lists, before.ranks, new_ranks, swapped)
        if renamed.any():
            flags |= lists.sums(renamed) > 0
        return lists.take(np.flatnonzero(flags))

    rows = affected(transition.union)
    return affected(_build(transition, rows, None, limit)[1]) if len(rows.items) else rows
