"""Find the implications that hold in a context, as its Duquenne-Guigues basis."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fcagraph.analysis.sides import sides, table
from fcagraph.context.cross_table import CrossTable
from fcagraph.context.settings import support_count
from fcagraph.core.limits import MAX_CONCEPTS, MAX_IMPLICATIONS, check_count
from fcagraph.core.reporting import Progress, silent
from fcagraph.core.wording import option
from fcagraph.errors import TooLargeError
from fcagraph.kernel import Basis, search_basis

# The result may hold this many names for each implication allowed. The limit is needed because an
# implication without support names every attribute.
_NAMES_EACH = 200


@dataclass(frozen=True, slots=True)
class Implication:
    """All `support` objects that have the premise have the conclusion too."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int


def implications(
    context: CrossTable,
    *,
    min_support: int | str = 0,
    max_premise: int | None = None,
    max_implications: int = MAX_IMPLICATIONS,
    max_concepts: int = MAX_CONCEPTS,
    progress: Progress = silent,
) -> list[Implication]:
    """The Duquenne-Guigues basis: the fewest implications from which all that hold follow.

    Each premise is a pseudo-intent, and its conclusion is all that follows from it, without the
    premise itself. The list runs by descending support, then by the premise's size and names.

    A premise that no object has implies every attribute. The whole basis needs these implications,
    which say what never occurs together, so they are there, last, with support 0. In sparse data
    they are nearly all of it; `min_support=1` leaves them out.

    >>> context = CrossTable.of({"duck": ["flies", "swims"], "owl": ["flies"], "cat": []})
    >>> implications(context)
    [Implication(premise=('swims',), conclusion=('flies',), support=1)]

    Parameters
    ----------
    min_support, max_premise
        Give only the part of the basis with at least this many objects, or a percentage such as
        "5%", and at most this many attributes in the premise. The search is cut short likewise.
        Every implication that holds and has the support follows from the part that has it.
    max_implications, max_concepts
        A basis can be exponential, and the search meets every concept with enough support, though
        it keeps none. Past either limit it stops with `TooLargeError`. It also stops if the result
        would hold more than 200 names for each implication allowed, and more than 200 million in
        all. Only a context with very many attributes gets that far.
    """
    min_support = support_count(min_support, len(context.objects))
    check_count("largest premise size", max_premise)
    check_count("limit on implications", max_implications)
    check_count("limit on concepts", max_concepts)
    if min_support > len(context.objects):
        return []
    objects, attributes = sides(context)
    order = attributes.by_size()[: np.count_nonzero(context.supports >= min_support)]
    names, supports = attributes.named(order), context.supports[order]
    offsets, crosses = table(objects, np.arange(len(context.objects)), attributes, order)
    common = tuple(names[: np.count_nonzero(supports == len(context.objects))])
    first = [Implication((), common, len(context.objects))] if common else []

    longest = len(names) if max_premise is None else min(int(max_premise), len(names))
    max_names, checked, unwritten = _NAMES_EACH * max(max_implications, MAX_IMPLICATIONS), 0, 0
    for basis, done, intents in search_basis(offsets, crosses, supports, min_support, longest):
        found = len(basis.supports)
        unwritten += len(names) * int(np.count_nonzero(basis.supports[checked:] == 0))
        checked = found
        if found + len(first) > max_implications:
            raise _too_large(
                f"The basis has more than {max_implications:,} implications", min_support
            )
        if unwritten + basis.attribute_count > max_names:
            raise _too_large(f"The basis takes more than {max_names:,} names to write", min_support)
        if intents > max_concepts:
            raise _too_large(f"The search meets more than {max_concepts:,} concepts", min_support)
        progress("Finding implications", done, len(names))
    return first + _named(basis, names)


def _too_large(cause: str, min_support: int) -> TooLargeError:
    advice = (
        f"Raise {option('min_support')} above {min_support:,}"
        if min_support
        else f"Give {option('min_support', 1)} to leave out the premises that no object has"
    )
    return TooLargeError(
        f"{cause}. {advice}, or shorten the premises with {option('max_premise', 2)}."
    )


def _named(basis: Basis, names: list[str]) -> list[Implication]:
    """Turn the kernel's rules into sorted implications between names."""
    lists = basis.sides()
    everything = sorted(names)
    places = {name: place for place, name in enumerate(everything)}
    by_name = np.argsort([places[name] for name in names])
    words = tuple(np.array(names, object)[lists.sort_each(by_name).items].tolist())
    # These are slices of one tuple, since a list for each would keep the garbage collector busy.
    sets = [words[start:end] for start, end in pairwise(lists.offsets.tolist())]

    rows = zip((-basis.supports).tolist(), map(len, sets[::2]), sets[::2], sets[1::2], strict=True)
    found = []
    for negated, _, premise, conclusion in sorted(rows):
        if not negated:
            others = everything.copy()
            for name in reversed(premise):
                del others[places[name]]
            conclusion = tuple(others)
        found.append(Implication(premise, conclusion, -negated))
    return found
