"""Pictures of a lattice and of its concept tree."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from fcagraph.base import BaseLattice
from fcagraph.drawing.canvas import Canvas
from fcagraph.drawing.diagram import line_diagram
from fcagraph.drawing.options import DEFAULT_CONCEPTS, READABLE_WIDTH, check_options, picture_format
from fcagraph.drawing.selection import in_memory, select
from fcagraph.drawing.tree import tree_diagram
from fcagraph.formats.atomic import atomic_write
from fcagraph.reporting import counted, log
from fcagraph.tree import BRANCH_DECAY, LEAF_DECAY, check_decays

__all__ = ["draw", "to_svg"]


def draw(lattice: BaseLattice, path: str | Path, **options: Any) -> None:
    """Write a picture as SVG, PNG or PDF, by the path's ending, whole or not at all.

    Parameters
    ----------
    tree
        Draw the concept tree, coloured by coupling, in place of the line diagram.
    labels
        `"reduced"` names each attribute and object once; `"full"` at every concept that has it.
    around, depth
        Draw only what lies up to `depth` links above and below this concept. A concept is named
        by attributes, by objects or by its id.
    highlight
        Mark this concept, with all above and below it.
    max_concepts
        Draw this many concepts at most, the most supported first. By default that is 50, and
        a larger lattice is cut further if its picture would be too wide to read.
    leaf_decay, branch_decay
        As for `coupling`.
    """
    format = picture_format(path)
    canvas = _compose(lattice, **options)
    picture = canvas.render(format)
    # A picture is neither a source nor a table, so an older one may go.
    with atomic_write(path, yes=True) as file:
        file.write(picture)
    if canvas.note:
        log.info("%s", canvas.note)
    # An SVG holds text, which takes its fonts from whatever shows it.
    if format != "svg" and (missing := canvas.missing_glyphs()):
        # A Unicode name starts with its script, so this gives one sample of each.
        samples = {unicodedata.name(it, "?").split()[0]: it for it in reversed(missing)}
        log.warning(
            "%s shows boxes for %s that no font on this machine has, such as %s. Install fonts "
            "for them, such as Noto, or draw an SVG, which uses the fonts of its viewer.",
            path,
            counted(len(missing), "character"),
            ", ".join(f"{it} (U+{ord(it):04X})" for it in list(samples.values())[:6]),
        )


def to_svg(lattice: BaseLattice, **options: Any) -> str:
    """The picture that `draw` would write, as an `<svg>` element."""
    document = _compose(lattice, **options).render("svg").decode()
    return document[document.index("<svg") :]


def _compose(
    lattice: BaseLattice,
    *,
    tree: bool = False,
    labels: str = "reduced",
    around: str | Iterable[str] | None = None,
    depth: int | None = None,
    highlight: str | Iterable[str] | None = None,
    max_concepts: int | None = None,
    leaf_decay: float = LEAF_DECAY,
    branch_decay: float = BRANCH_DECAY,
) -> Canvas:
    check_options(labels, max_concepts, around is not None, depth)
    check_decays(leaf_decay, branch_decay)
    revision = in_memory(lattice)
    table, full, limit = revision.table(), labels == "full", max_concepts or DEFAULT_CONCEPTS
    choose = partial(select, table, tree, around, depth, highlight)
    if tree:
        return tree_diagram(choose(limit), revision.coupling(leaf_decay, branch_decay), full)
    canvas = line_diagram(choose(limit), full)
    if max_concepts is None and len(revision) > limit:
        while canvas.width > READABLE_WIDTH and limit > 12:
            limit = limit * 4 // 5
            canvas = line_diagram(choose(limit), full)
    return canvas
