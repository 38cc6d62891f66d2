"""Draw an attenuation: each attribute's coupling over the steps, and the lattice's size."""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fcagraph.core.extras import require
from fcagraph.core.reporting import log
from fcagraph.core.text import printable
from fcagraph.errors import InputError
from fcagraph.formats.atomic import atomic_write
from fcagraph.lattice.attenuation import Step

# A reader can tell about ten lines apart. With more attributes, each gets a row in a heat map.
_LINES, _NAMED_ROWS, _CELLS, _NAME_LENGTH = 10, 200, 1000, 36
_ROW_INCHES = 0.125
_STYLE = {"text.parse_math": False, "font.size": 9, "axes.spines.top": False}


def check_plot(path: Path) -> str:
    """Return the file's format. Call this early, so that a bad name is refused before the work."""
    kind = path.suffix.lower().lstrip(".")
    if kind not in ("svg", "png", "pdf"):
        raise InputError(f"Cannot plot to {path.name!r}: end its name in .svg, .png or .pdf.")
    require("matplotlib", "plot")
    return kind


def plot(steps: Sequence[Step], start: tuple[int, int, int], path: Path) -> None:
    """Write the plot. `start` counts the concepts, links and tree nodes before the first step."""
    kind = check_plot(path)
    if not steps:
        raise InputError("There is no step to plot.")
    # The attributes are listed in the order of their deletion. Those that stay come last, from the
    # weakest to the strongest.
    last = steps[-1].couplings
    names = list(
        dict.fromkeys([*(step.deleted for step in steps), *sorted(last, key=last.__getitem__)])
    )
    few = len(names) <= _LINES
    height = 3.6 if few else max(3.6, _ROW_INCHES * min(len(names), _NAMED_ROWS))
    with (
        require("matplotlib", "plot").rc_context(_STYLE),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        figure = require("matplotlib.figure", "plot").Figure(
            (9, height + 2.6), layout="constrained"
        )
        size, coupling = figure.subplots(2, sharex=True, height_ratios=(2, height))
        _sizes(size, steps, start)
        (_lines if few else _heat_map)(coupling, steps, names)
        coupling.set_xlabel("step (attributes deleted so far)")
        coupling.xaxis.get_major_locator().set_params(integer=True)
        with atomic_write(path, yes=True) as file:
            figure.savefig(file, format=kind, dpi=130)
    if any("missing from" in str(warning.message) for warning in caught):
        log.warning("The font lacks some characters. Set font.family in your matplotlibrc.")


def _sizes(axes: Any, steps: Sequence[Step], start: tuple[int, int, int]) -> None:
    sizes = np.array([start, *((step.concepts, step.links, step.nodes) for step in steps)])
    for column, name, style in ((1, "links", "--"), (0, "concepts", "-")):
        label = f"{name}: {sizes[0, column]:,} to {sizes[-1, column]:,}"
        axes.plot(sizes[:, column], style, color="#333333", label=label)
    if sizes.max() > 200:
        axes.set_yscale("log")
        axes.set_ylim(0.7, 3 * sizes.max())
    else:
        axes.yaxis.get_major_locator().set_params(integer=True)
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_title("Size of the lattice", loc="left")
    axes.legend(frameon=False, loc="lower left")
    axes.grid(alpha=0.25)


def _lines(axes: Any, steps: Sequence[Step], names: list[str]) -> None:
    lines = []
    for number, name in enumerate(names):
        values = [step.couplings[name] for step in steps if name in step.couplings]
        lines += axes.plot(values, marker="o", markersize=3.5)
        if number < len(steps):
            colour = lines[-1].get_color()
            axes.plot(number, values[-1], "X", color=colour, markersize=10, clip_on=False)
    rules = [f" ({step.rule} rule)" for step in steps] + [""] * len(names)
    labels = [_shown(name) + rule for name, rule in zip(names, rules, strict=False)]
    axes.legend(lines[::-1], labels[::-1], frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_ylim(bottom=0)
    axes.set_title("Coupling; a cross marks the deletion", loc="left")
    axes.grid(alpha=0.25)


def _heat_map(axes: Any, steps: Sequence[Step], names: list[str]) -> None:
    # A picture has only so many pixels, so very many attributes and steps are sampled.
    rows, columns = names[:: _stride(names, _CELLS)], steps[:: _stride(steps, _CELLS)]
    couplings = (step.couplings for step in columns)
    values = np.array([[before.get(name, np.nan) for name in rows] for before in couplings]).T
    positive = values[values > 0]
    least, most = (positive.min(), positive.max()) if len(positive) else (0.1, 1)
    image = axes.imshow(
        np.maximum(values, least),
        norm=require("matplotlib.colors", "plot").LogNorm(least, max(most, 2 * least)),
        cmap="viridis",
        aspect="auto",
        interpolation="nearest",
        origin="lower",
        extent=(-0.5, len(steps) - 0.5, -0.5, len(names) - 0.5),
    )
    named = range(0, len(names), _stride(names, _NAMED_ROWS))
    axes.set_yticks(named, [_shown(names[row]) for row in named], fontsize=7)
    axes.tick_params(axis="y", length=0)
    axes.set_xlim(-0.5, len(steps) + 0.5)
    axes.set_title("Coupling; each row ends where its attribute is deleted", loc="left")
    axes.figure.colorbar(image, ax=axes, shrink=min(1, 30 / len(named)), anchor=(0, 1), format="%g")


def _stride(items: Sequence[object], most: int) -> int:
    return math.ceil(len(items) / most)


def _shown(name: str) -> str:
    return printable(name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 1]}…")
