"""One insertion of AddIntent, from van der Merwe, Obiedkov and Kourie, "AddIntent: A New
Incremental Algorithm for Constructing Concept Lattices" (2004).

docs/addintent.md has the same algorithm in thirty lines of sets, and `build.py` has an example.

This is the dual of the paper's algorithm. It inserts an attribute m with the objects E, and walks
down from the top, where the paper inserts an object and walks up from the bottom. A concept's
support is then final when it is created, so an iceberg never builds what lies below its threshold.

A concept's *share* is the part of its extent that lies in E. A concept is *modified* if its share
is its whole extent, and then it gains m. Otherwise it is a *generator* if it is the lowest concept
with that share, and then the share becomes a new concept just under it. The lower neighbours of the
new concept are the maximal shares of the generator's lower neighbours.

The code departs from the paper in three ways. The recursion is a loop over an explicit stack, so
that it can pause. Each generator is remembered for the rest of the insertion. A share that is not
maximal is dropped before the recursive call rather than after it. An insertion costs one
intersection for each link under a generator, plus the tests for maximality.

Attributes arrive in the tree's attribute order, so the concept tree comes for free. A generator has
every earlier attribute of its new concept, which makes it that concept's tree parent. A parent
changes only when a new concept steps in between.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.addintent.projection import MARK_SHIFT, Projection
from fcagraph.kernel.compiled import Int32s, Int64s, Records, signed, tight
from fcagraph.kernel.structures.bits import meet, weigh
from fcagraph.kernel.structures.diagram import (
    CONCEPTS,
    LINKS,
    Diagram,
    add_concept,
    add_link,
    extend_label,
)

# A candidate is a lower neighbour of a generator that has a share of E. Its `weight` is the size of
# that share, and is set to 0 if the share turns out not to be maximal.
CANDIDATE = np.dtype([("concept", np.uint32), ("turn", np.uint32), ("weight", np.int64)])
# A frame is a call of AddIntent that has not returned yet. Its candidates run from `first` to
# `end`, and `next` is the one to work on.
FRAME = np.dtype([(name, np.int64) for name in ("generator", "weight", "first", "next", "end")])

DEPTH, OLD_CONCEPTS, MODIFIED = range(3)
IDLE = -1
# This masks the number of rows out of a weight, which also counts the marked rows.
_ROWS = (1 << MARK_SHIFT) - 1
# Most new concepts never become generators, so they get little room for more links.
_SPARE_LINKS = 2
# A leap over links costs about as much as looking at this many.
_LEAP = 32


class Pass(NamedTuple):
    """The state of an insertion, kept outside the call so that it can pause and go on."""

    state: Int64s  # by DEPTH (IDLE between insertions), OLD_CONCEPTS and MODIFIED
    frames: Records
    candidates: Records
    # For each concept, this holds the new concept that it generated, or ~m if m modified it.
    # Entries from earlier insertions need no clearing, since they name older concepts and other
    # attributes.
    images: Int32s
    modified: Int32s  # the first state[MODIFIED] entries are the concepts that gained m


@tight
def add_intent(
    diagram: Diagram,
    work: Pass,
    rows: Projection,
    attribute: int,
    turn: int,
    threshold: int,
    marks: int,
    pause_at: int,
) -> bool:
    """Insert `attribute`, or go on inserting it. This changes `diagram`, `work` and `rows.sets`.

    A share becomes a concept only if it has at least `threshold` rows, and at least `marks` (0 or
    1) of them are marked. The function pauses when the diagram reaches `pause_at` concepts or an
    array is full. It then returns False, and must be called again.
    """
    frames, candidates, images, state = work.frames, work.candidates, work.images, work.state
    sets, columns, width = rows.sets, rows.columns, rows.width
    depth = state[DEPTH]
    if depth == IDLE:
        state[OLD_CONCEPTS], state[MODIFIED] = diagram.used[CONCEPTS], 0
        weight = weigh(sets, rows.stack, sets, rows.stack, sets, 0, width)
        if _enter(diagram, work, rows, attribute, threshold, marks, 0, 0, weight) == IDLE:
            depth = 0
    old_concepts = state[OLD_CONCEPTS]

    # Invariant: the candidates before a frame's `next` are dropped, or name a lower neighbour
    # of the concept that the frame will create.
    while depth != IDLE:
        frame = frames[depth]
        first, end, at = frame["first"], frame["end"], frame["next"]
        # A frame adds candidates, a concept, and links for that concept and its generator.
        if (
            diagram.used[CONCEPTS] >= pause_at
            or end + len(columns) > len(candidates)
            or diagram.used[LINKS] + 3 * len(columns) + 2 * _SPARE_LINKS > len(diagram.links)
        ):
            state[DEPTH] = depth
            return False
        extent = rows.stack + depth * width
        while at < end:
            candidate = candidates[at]
            image = images[candidate["concept"]]
            if image >= old_concepts:
                candidate["concept"] = image
            elif image != ~attribute:
                # Lines 09 and 10 of the paper: find or create the concept of this share.
                share, weight = extent + width, candidate["weight"]
                meet(sets, share, sets, extent, sets, columns[candidate["turn"]], width)
                candidate["weight"] = 0
                if _is_maximal(candidates, first, end, rows, share, weight):
                    candidate["weight"] = weight
                    lower = candidate["concept"]
                    image = _enter(
                        diagram, work, rows, attribute, threshold, marks, depth + 1, lower, weight
                    )
                    if image == IDLE:
                        break
                    candidate["concept"] = image
            at += 1
        if at < end:
            frame["next"] = at
            depth += 1
            continue
        concept = _create(diagram, work, attribute, turn, depth)
        depth -= 1
        if depth != IDLE:
            candidates[frames[depth]["next"]]["concept"] = concept
            frames[depth]["next"] += 1

    # The attribute joins the label of each modified concept whose parent does not have it.
    for at in range(state[MODIFIED]):
        parent = diagram.concepts[work.modified[at]]["parent"]
        if parent < 0 or (parent < old_concepts and images[parent] != ~attribute):
            extend_label(diagram, work.modified[at], attribute)
    state[DEPTH] = IDLE
    return True


@tight
def _is_maximal(
    candidates: Records, first: int, end: int, rows: Projection, share: int, weight: int
) -> bool:
    """Tell whether no remaining candidate contains this share (lines 12 to 23 of the paper).

    Of several equal shares, the last one counts as maximal.
    """
    sets = rows.sets
    for at in range(first, end):
        if candidates[at]["weight"] >= weight:
            column = rows.columns[candidates[at]["turn"]]
            if weigh(sets, share, sets, column, sets, 0, rows.width) == weight:
                return False
    return True


@tight
def _enter(
    diagram: Diagram,
    work: Pass,
    rows: Projection,
    attribute: int,
    threshold: int,
    marks: int,
    depth: int,
    concept: int,
    weight: int,
) -> int:
    """Start a call of AddIntent for the extent at `depth` (lines 02 to 06 of the paper).

    This descends from `concept` to the extent's generator, as GetMaximalConcept does. If a concept
    has that extent already, it is returned. Otherwise this opens a frame, with the generator's
    lower neighbours as its candidates, and returns IDLE.
    """
    sets, candidates = rows.sets, work.candidates
    extent = rows.stack + depth * rows.width
    first = work.frames[depth - 1]["end"] if depth else 0
    concept = signed(concept)
    while True:
        if work.images[concept] >= work.state[OLD_CONCEPTS]:
            return int(work.images[concept])
        record = diagram.concepts[concept]
        if record["support"] == weight & _ROWS:
            _modify(diagram, work, attribute, concept)
            return concept
        end, at = first, signed(record["start"])
        stop, mostly_absent = at + record["count"], record["count"] > _LEAP * len(rows.present)
        while at < stop:
            link = diagram.links[at]
            column = rows.columns[link["turn"]]
            at += 1
            if column == 0:
                if mostly_absent:
                    at = _leap(diagram.links, at, stop, rows.present, link["turn"])
                continue
            share = weigh(sets, extent, sets, column, sets, 0, rows.width)
            if share == weight:
                concept = signed(link["lower"])
                break
            candidate = candidates[end]
            candidate["concept"], candidate["turn"] = link["lower"], link["turn"]
            candidate["weight"] = share
            end += (share & _ROWS >= threshold) & (share >> MARK_SHIFT >= marks)
        else:
            frame = work.frames[depth]
            frame["generator"], frame["weight"] = concept, weight
            frame["first"], frame["next"], frame["end"] = first, first, end
            return IDLE


@tight
def _leap(links: Records, first: int, stop: int, present: Int32s, turn: int) -> int:
    """Skip the links between `turn` and the next turn that is present, by two binary searches.

    In a context with many attributes, a concept near the top has a link for most of them, while the
    objects of E have only a few.
    """
    low, high = 0, len(present)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if present[middle] < turn else (low, middle)
    if low == len(present):
        return stop
    while first < stop:
        middle = (first + stop) // 2
        first, stop = (
            (middle + 1, stop) if links[middle]["turn"] < present[low] else (first, middle)
        )
    return first


@tight
def _modify(diagram: Diagram, work: Pass, attribute: int, concept: int) -> None:
    """Record that `concept`, and so everything under it, gains the attribute."""
    images, modified = work.images, work.modified
    if images[concept] == ~attribute:
        return
    done = end = work.state[MODIFIED]
    images[concept], modified[end] = ~attribute, concept
    end += 1
    while done < end:
        record = diagram.concepts[modified[done]]
        done += 1
        for at in range(record["start"], record["start"] + record["count"]):
            lower = diagram.links[at]["lower"]
            if images[lower] != ~attribute:
                images[lower], modified[end] = ~attribute, lower
                end += 1
    work.state[MODIFIED] = end


@tight
def _create(diagram: Diagram, work: Pass, attribute: int, turn: int, depth: int) -> int:
    """Create a frame's concept, and link it between its generator and its lower neighbours.

    These are lines 25 to 31 of the paper.
    """
    frame, links, images = work.frames[depth], diagram.links, work.images
    generator, start = frame["generator"], diagram.used[LINKS]
    end, takes_links = start, False
    for at in range(frame["first"], frame["end"]):
        candidate = work.candidates[at]
        links[end]["lower"], links[end]["turn"] = candidate["concept"], candidate["turn"]
        end += candidate["weight"] > 0
        takes_links |= (candidate["weight"] > 0) & (candidate["concept"] < work.state[OLD_CONCEPTS])
    # The cell with the number of an attribute is the label that holds only that attribute.
    support = frame["weight"] & _ROWS
    concept = add_concept(diagram, support, generator, attribute, end - start + _SPARE_LINKS)
    diagram.concepts[concept]["count"] = end - start
    images[concept], images[generator] = 0, concept
    if takes_links:
        record = diagram.concepts[generator]
        kept = np.int64(record["start"])
        for at in range(record["start"], record["start"] + record["count"]):
            lower = links[at]["lower"]
            if images[lower] != ~attribute:
                links[kept] = links[at]
                kept += 1
            elif diagram.concepts[lower]["parent"] == generator:
                diagram.concepts[lower]["parent"] = concept
        record["count"] = kept - record["start"]
    add_link(diagram, generator, concept, turn)
    return concept
