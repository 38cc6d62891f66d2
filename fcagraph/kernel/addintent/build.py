"""Build a lattice by one AddIntent insertion for each attribute.

Take three animals, and insert the attributes in the order flies, hunts, swims:

            flies  hunts  swims
    owl       x      x
    duck      x             x
    shark            x      x

>>> rows, names = Lists.of([[0, 1], [0, 2], [1, 2]]), ["flies", "hunts", "swims"]
>>> def show(*order):
...     diagram = build_diagram(*rows, np.array([2, 2, 2]), np.array(order))
...     for number, intent in enumerate(diagram.intents(np.arange(diagram.size)).named(names)):
...         lower, _ = diagram.lower_links(np.array([number]))
...         print(number, intent, "support", diagram.supports[number], "above", lower.tolist())

The lattice starts as the top alone. The top generates a new concept for the two that fly.

>>> show(0)
0 [] support 3 above [1]
1 ['flies'] support 2 above []

The owl and the shark hunt. No concept has that extent, so the top is a generator again. Its lower
neighbour shares only the owl with the hunters, so a recursive call first creates the owl's concept,
which then lies under the hunters' concept too.

>>> show(0, 1)
0 [] support 3 above [1, 3]
1 ['flies'] support 2 above [2]
2 ['flies', 'hunts'] support 1 above []
3 ['hunts'] support 2 above [2]

Inserting "swims" makes three more in the same way. No animal has all three attributes, and a
diagram never holds a concept without objects.

>>> show(0, 1, 2)
0 [] support 3 above [1, 3, 6]
1 ['flies'] support 2 above [2, 4]
2 ['flies', 'hunts'] support 1 above []
3 ['hunts'] support 2 above [2, 5]
4 ['flies', 'swims'] support 1 above []
5 ['hunts', 'swims'] support 1 above []
6 ['swims'] support 2 above [4, 5]
"""

import numpy as np

from fcagraph.core.limits import MAX_CONCEPTS, max_entries
from fcagraph.core.reporting import Progress, silent
from fcagraph.errors import TooLargeError
from fcagraph.kernel.addintent.insertion import CANDIDATE, DEPTH, FRAME, IDLE, Pass, add_intent
from fcagraph.kernel.addintent.projection import no_projection, project, project_all, start_history
from fcagraph.kernel.compiled import NONE, Flags, Int32s, Int64s
from fcagraph.kernel.structures.diagram import Diagram, grown, with_room
from fcagraph.kernel.structures.lists import Lists

# Python gets control back after this many concepts, for progress and Ctrl-C.
_STRIDE = 1 << 14
# Packing the rows anew for each attribute costs the square of their length. So a context with few
# rows that are long on average is packed once, as a whole.
_FEW_ROWS, _LONG_ROWS = 8192, 200


def build_diagram(
    offsets: Int64s,
    crosses: Int32s,
    supports: Int64s,
    order: Int64s,
    threshold: int = 1,
    marked: Flags | None = None,
    max_concepts: int = MAX_CONCEPTS,
    progress: Progress = silent,
) -> Diagram:
    """Build the top, which is concept 0, and the concepts with at least `threshold` objects.

    Parameters
    ----------
    offsets, crosses
        The rows, as in `CrossTable`.
    supports
        The number of crosses of each attribute.
    order
        The attributes to insert, in the tree's order. The others are ignored.
    marked
        A flag for each row. If given, only concepts that hold a marked row are built.
    """
    objects, attributes = len(offsets) - 1, len(supports)
    threshold = max(1, min(threshold, objects))
    order = order[supports[order] >= threshold]
    flags = np.zeros(objects, np.bool_) if marked is None else marked
    rows = start_history(Lists(offsets, crosses), supports, order, flags)
    whole = objects <= _FEW_ROWS and len(rows.column_rows) > _LONG_ROWS * objects
    projection = project_all(rows) if whole else no_projection(len(order))

    diagram = with_room(Diagram.empty(), 1 << 11, 1 << 14, attributes + (1 << 11))
    diagram.concepts[0] = (0, 0, 1, objects, NONE, NONE)
    diagram.cells["attribute"][:attributes] = np.arange(attributes)
    diagram.cells["next"][:attributes] = NONE
    diagram.used[:] = 1, 1, attributes
    state, frames = np.full(3, IDLE), np.zeros(len(order) + 2, FRAME)
    work = Pass(state, frames, np.empty(0, CANDIDATE), np.zeros(1, np.int32), np.empty(0, np.int32))
    limit, pause_at, marks = max_entries(max_concepts), 0, int(marked is not None)

    for turn, attribute in enumerate(order.tolist()):
        if whole:
            sets, columns, _, width, stack = projection
            sets[stack : stack + width] = sets[columns[turn] : columns[turn] + width]
        else:
            projection = project(rows, projection, turn)
        finished = False
        while not finished:
            concepts, links, cells = diagram.used.tolist()
            if state[DEPTH] != IDLE or not pause_at or cells + concepts > len(diagram.cells):
                diagram, work = _make_room(diagram, work, attributes)
            pause_at = min(concepts + _STRIDE, len(diagram.concepts), max_concepts + 1)
            finished = add_intent(
                diagram, work, projection, attribute, turn, threshold, marks, pause_at
            )
            if diagram.size > max_concepts:
                raise TooLargeError(f"The lattice has more than {max_concepts:,} concepts.")
            if links + cells > limit:
                raise TooLargeError(f"The lattice has more than {limit:,} links and labels.")
            progress("Building", turn + finished, len(order))
    return diagram


def _make_room(diagram: Diagram, work: Pass, attributes: int) -> tuple[Diagram, Pass]:
    """Grow whatever `add_intent` may have paused for."""
    concepts = diagram.size
    diagram = with_room(diagram, 1 << 10, 4 * attributes + (1 << 12), concepts)
    taken = 0 if work.state[DEPTH] == IDLE else int(work.frames[work.state[DEPTH]]["end"])
    candidates = grown(work.candidates, taken, taken + attributes + 64)
    images, modified = work.images, work.modified
    if len(images) < len(diagram.concepts):
        images, modified = (np.empty(len(diagram.concepts), np.int32) for _ in range(2))
        images[:concepts] = work.images[:concepts]
        modified[: min(concepts, len(work.modified))] = work.modified[:concepts]
    return diagram, Pass(work.state, work.frames, candidates, images, modified)
