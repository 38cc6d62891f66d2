"""The line diagram: attributes above each node, objects below, and its support inside."""

from functools import reduce
from operator import and_, or_

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.drawing.canvas import ATTRIBUTE, FAINT, GREY, INK, LINE, MARK, OBJECT, Canvas, measure
from fcagraph.drawing.labels import list_text
from fcagraph.drawing.placement import arrange, route
from fcagraph.drawing.selection import Part
from fcagraph.kernel import Flags, Int32s, Int64s

_NODE = 19
# No label or tooltip has room for more names than this.
_MOST_NAMES = 40
_PALE = "#98a1ad"


def line_diagram(part: Part, full: bool) -> Canvas:
    table, positions = part.arrays, part.positions
    context = table.definition.context
    lists = table.concepts.intents.take(positions)
    used, columns = np.unique(lists.items, return_inverse=True)
    intents = np.zeros((len(positions), len(used)), np.bool_)
    intents[lists.list_numbers(), columns] = True
    above = _inclusion(intents)
    links = np.argwhere(above & ~_product(above, above))
    extents = _extents(context, used, intents, table.concepts.supports[positions])

    # A neighbourhood repeats the names from beyond its rim, so that the legend holds for it too.
    # Its centre has all its attributes, to be known by.
    own = intents & ~_product(above.T & (positions != part.centre)[:, None], intents)
    if full:
        objects = extents
    elif part.centre is not None:
        lowers = (links[links[:, 0] == node, 1].tolist() for node in range(len(positions)))
        objects = [
            extent & ~reduce(or_, (extents[it] for it in below), 0)
            for extent, below in zip(extents, lowers, strict=True)
        ]
    else:
        objects = [_bits(table.object_concepts == at) for at in positions]

    def attribute_text(row: Flags, lines: int, width: int = 20) -> str:
        numbers = np.sort(used[row])
        # Where the list may be cut, the rarest attributes say most.
        if len(numbers) > lines:
            numbers = numbers[np.argsort(context.supports[numbers], kind="stable")]
        names = [context.attributes[it] for it in numbers[:_MOST_NAMES]]
        return list_text(names, len(numbers), lines, width)

    def object_text(bits: int, lines: int, width: int = 20) -> str:
        names = [context.objects[it] for it in _first_bits(bits)]
        return list_text(names, bits.bit_count(), lines, width)

    tops = [attribute_text(row, 4 if full else 3) for row in (intents if full else own)]
    # Where most objects go unnamed, a taste of the others will do.
    room = (3, 20) if full else (1, 12) if part.note and part.centre is None else (2, 20)
    bottoms = [object_text(bits, *room) for bits in objects]
    counts = [f"{it:,}" for it in table.concepts.supports[positions].tolist()]
    top_sizes, bottom_sizes = measure(tops), measure(bottoms)
    node_widths = np.array([max(_NODE, 5 * len(it) + 8) for it in counts], float)
    widths = np.max([top_sizes[:, 0], bottom_sizes[:, 0], node_widths], axis=0)
    centres = arrange(links, widths, top_sizes[:, 1] + _NODE / 2, bottom_sizes[:, 1] + _NODE / 2)

    marked = positions == part.marked
    lit = marked | above[marked].any(axis=0) | above[:, marked].any(axis=1)
    faded = ~lit & marked.any()
    covers = _covers(part, links)
    note = part.note
    if not covers.all():
        note += " A dashed line passes concepts that are left out."
    if not full and sum(map(int.bit_count, objects)) < len(context.objects) and part.centre is None:
        note += " Objects that belong further down are counted, but not named."
    canvas = Canvas(note.strip())

    for at in np.argsort(lit[links].all(axis=1), kind="stable"):
        ends = links[at]
        canvas.line(
            route(centres[ends[0]], centres[ends[1]], centres, node_widths / 2),
            color=MARK if lit[ends].all() else FAINT if marked.any() else LINE,
            penwidth=1.5 if lit[ends].all() else 0.9,
            style="solid" if covers[at] else "dashed",
            **{"class": "link"},
        )
    for node, (x, y) in enumerate(centres):
        for kind, text, size, side, colour in (
            ("attributes", tops[node], top_sizes[node], 1, ATTRIBUTE),
            ("objects", bottoms[node], bottom_sizes[node], -1, OBJECT),
        ):
            if text:
                canvas.shape(
                    (x, y + side * (_NODE + size[1] + 5) / 2),
                    size,
                    text,
                    style="filled,rounded",
                    fillcolor="#ffffffb8",
                    penwidth=0,
                    fontcolor=_PALE if faded[node] else colour,
                    **{"class": kind},
                )
        rings = [5, 0] if positions[node] == part.centre else [0]
        for ring in rings:
            canvas.shape(
                (x, y),
                (node_widths[node] + ring, _NODE + ring),
                "" if ring else counts[node],
                shape="ellipse",
                style="filled",
                fontsize=8.5,
                fillcolor=MARK if marked[node] else "#ffe8d9" if lit[node] else "#eef2f7",
                fontcolor="white" if marked[node] else _PALE if faded[node] else INK,
                color=MARK if lit[node] else FAINT if faded[node] else INK if rings[1:] else GREY,
                tooltip=f"{attribute_text(intents[node], 6, 60)}\n\n"
                f"{object_text(extents[node], 6, 60)}".strip(),
                **{"class": "ring" if ring else "marked" if marked[node] else "concept"},
            )
    reach = "written" if full else "at or"
    canvas.caption(
        [
            ("A concept has the", {}),
            (f"attributes {reach} above it", {"fontcolor": ATTRIBUTE}),
            ("and the", {}),
            (f"objects {reach} below it,", {"fontcolor": OBJECT}),
            ("which its number counts.", {}),
        ]
    )
    return canvas


def _product(left: Flags, right: Flags) -> Flags:
    return np.asarray(left.astype(np.float32) @ right.astype(np.float32) > 0)


def _inclusion(intents: Flags) -> Flags:
    """Whether the concept of the row lies strictly above that of the column."""
    return ~_product(intents, ~intents.T) & ~np.eye(len(intents), dtype=np.bool_)


def _covers(part: Part, links: Int64s) -> Flags:
    """Which lines are cover links of the whole lattice too."""
    concepts, ends = part.arrays.concepts, part.positions[links]
    drawn = np.isin(concepts.lower, part.positions, kind="table")
    return np.isin(
        ends[:, 0] << 32 | ends[:, 1], concepts.upper[drawn] << 32 | concepts.lower[drawn]
    )


def _extents(
    context: CrossTable, attributes: Int32s, intents: Flags, supports: Int64s
) -> list[int]:
    """Each concept's objects, as bits. `attributes` numbers the columns of `intents`."""
    holders = context.cross_objects[np.argsort(context.crosses, kind="stable")]
    ends, columns = np.cumsum(context.supports), {}
    for column in np.flatnonzero(intents[supports > 0].any(axis=0)):
        flags, number = np.zeros(len(context.objects), np.bool_), attributes[column]
        flags[holders[ends[number] - context.supports[number] : ends[number]]] = True
        columns[column] = _bits(flags)
    everything = (1 << len(context.objects)) - 1
    return [
        reduce(and_, (columns[it] for it in np.flatnonzero(intent)), everything) if support else 0
        for intent, support in zip(intents, supports, strict=True)
    ]


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _first_bits(bits: int) -> list[int]:
    numbers: list[int] = []
    while bits and len(numbers) < _MOST_NAMES:
        numbers.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return numbers
