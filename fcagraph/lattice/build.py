"""Build the diagram of a lattice from its definition, and refuse one that is too large."""

import math
from dataclasses import replace

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.core.limits import max_entries
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.text import counted
from fcagraph.core.wording import option
from fcagraph.errors import TooLargeError
from fcagraph.kernel import Diagram, Flags, Lists, build_diagram, couplings
from fcagraph.lattice.concept_tree import Couplings, Decays, strongest_first
from fcagraph.lattice.definition import Definition

# A suggested threshold should give a lattice that is quick to store, far below the limit.
_SUGGESTED_CONCEPTS = 1_000_000


def rows_of(context: CrossTable) -> Lists:
    return Lists(context.offsets, context.crosses)


def construct(
    definition: Definition, marked: Flags | None = None, progress: Progress = silent
) -> Diagram:
    """Build the concepts that have objects.

    If `marked` flags some objects, only the top and the concepts that hold one of them are built.
    """
    context, limit = definition.context, definition.max_concepts
    if not context.objects:
        return Diagram.empty()
    diagram = build_diagram(
        *rows_of(context),
        context.supports,
        definition.order,
        definition.threshold,
        marked,
        limit,
        progress,
    )
    concepts = diagram.size
    if concepts + definition.has_empty_bottom > limit:
        raise TooLargeError(f"The lattice has more than {counted(limit, 'concept')}.")
    if concepts * len(context.attributes) > max_entries(limit):
        ones = np.ones(len(context.attributes), np.int64)
        if diagram.intent_sums(diagram.top_down(), ones).sum() > max_entries(limit):
            raise TooLargeError(
                f"The lattice's intents hold more than {max_entries(limit):,} attributes in all."
            )
    return diagram


def construct_or_advise(definition: Definition, progress: Progress = silent) -> Diagram:
    """Build like `construct`. If the lattice is too large, name a minimum support that fits.

    The suggestion is found by bisection, so it has really been tried.
    """
    try:
        return construct(definition, progress=progress)
    except TooLargeError as error:
        cause = str(error)
    limit = min(definition.max_concepts, _SUGGESTED_CONCEPTS)
    failed, fits, size = definition.threshold, len(definition.context.objects), 1
    while fits - failed > max(1, fits // 50):
        trial = min(fits - 1, max(failed + 1, math.isqrt(failed * fits)))
        try:
            smaller = replace(definition, min_support=trial, max_concepts=limit)
            size = construct(smaller, progress=progress).size
            fits = trial
        except TooLargeError:
            failed = trial
    raise TooLargeError(
        f"{cause} {option('min_support', fits)} fits, with {counted(size, 'concept')}. "
        f"Or raise {option('max_concepts')} if the memory allows.",
        fits,
    )


def measure(definition: Definition, diagram: Diagram) -> tuple[int, int]:
    """Count the concepts and links of a freshly built diagram, including any empty bottom."""
    _, links, minimal = diagram.survivors(np.arange(diagram.size))
    bottom = definition.has_empty_bottom
    return diagram.size + bottom, links + minimal * bottom


def tree_couplings(definition: Definition, diagram: Diagram, decays: Decays) -> Couplings:
    """Return the coupling of each attribute by name, the strongest first."""
    names = definition.context.attributes
    values = couplings(diagram, diagram.top_down(), len(names), *decays)
    return strongest_first(dict(zip(names, values.tolist(), strict=True)), definition.rank_by_name)
