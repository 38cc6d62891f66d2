"""Build a blueprint's diagram within the size limit."""

import math
from dataclasses import replace

import numpy as np

from fcagraph.blueprint import Blueprint
from fcagraph.context import Context
from fcagraph.errors import TooLargeError
from fcagraph.kernel.build import build_diagram
from fcagraph.kernel.compiled import Flags
from fcagraph.kernel.diagram import CONCEPTS, Diagram, empty_diagram
from fcagraph.kernel.lists import Lists
from fcagraph.kernel.tree import intent_sums, top_down
from fcagraph.limits import max_entries
from fcagraph.reporting import Progress, counted, silent

# A suggested threshold aims at a lattice that is quick to store, not at the limit itself.
_SUGGESTED_CONCEPTS = 1_000_000


def rows_of(context: Context) -> Lists:
    return Lists(context.offsets, context.crosses)


def construct(
    blueprint: Blueprint, marked: Flags | None = None, progress: Progress = silent
) -> Diagram:
    """The concepts that have objects; with `marked`, the top and those with a marked object."""
    context, limit = blueprint.context, blueprint.max_concepts
    if not context.objects:
        return empty_diagram()
    diagram = build_diagram(
        *rows_of(context),
        context.supports,
        blueprint.order,
        blueprint.threshold,
        marked,
        limit,
        progress,
    )
    concepts = int(diagram.used[CONCEPTS])
    if concepts + blueprint.has_empty_bottom > limit:
        raise TooLargeError(f"The lattice has more than {counted(limit, 'concept')}.")
    if concepts * len(context.attributes) > max_entries(limit):
        ones = np.ones(len(context.attributes), np.int64)
        if intent_sums(diagram, top_down(diagram), ones).sum() > max_entries(limit):
            raise TooLargeError(
                f"The lattice's intents hold more than {max_entries(limit):,} attributes in all."
            )
    return diagram


def construct_or_advise(blueprint: Blueprint, progress: Progress = silent) -> Diagram:
    """`construct`, with an error that names a threshold that was tried and fits."""
    try:
        return construct(blueprint, progress=progress)
    except TooLargeError as error:
        cause = str(error)
    limit = min(blueprint.max_concepts, _SUGGESTED_CONCEPTS)
    failed, fits, size = blueprint.threshold, len(blueprint.context.objects), 1
    while fits - failed > max(1, fits // 50):
        trial = min(fits - 1, max(failed + 1, math.isqrt(failed * fits)))
        try:
            smaller = replace(blueprint, min_support=trial, max_concepts=limit)
            size = construct(smaller, progress=progress).used[CONCEPTS]
            fits = trial
        except TooLargeError:
            failed = trial
    raise TooLargeError(
        f"{cause} --min-support {fits} fits, with {counted(size, 'concept')}; "
        "or raise --max-concepts.",
        fits,
    )
