"""Check whether some attributes imply others, and find the counterexamples if they do not."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fcagraph.analysis.sides import count_held, sorted_names
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.limits import check_count
from fcagraph.core.results import Results, Tabular


@dataclass(frozen=True, slots=True)
class Counterexample:
    """An object with the whole premise, and the part of the conclusion that it is `missing`."""

    object: str
    missing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Verdict(Tabular):
    """The answer to whether a premise implies a conclusion. It is true if the implication holds.

    `support` objects have the premise, and the share `confidence` of them have the conclusion too.
    The others are counterexamples. `counterexample_count` counts them all, even if only some are
    listed.
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    holds: bool
    support: int
    confidence: float
    counterexample_count: int
    counterexamples: tuple[Counterexample, ...]

    def _rows(self) -> Results[Counterexample]:
        return Results(self.counterexamples, Counterexample)

    def _repr_html_(self) -> str:
        answer = f"Yes, for {self.support:,}" if self.holds else f"No, not for all {self.support:,}"
        table = "" if self.holds else self._rows()._repr_html_()
        return f"<p>{answer} objects with the premise.</p>{table}"

    def __bool__(self) -> bool:
        return self.holds


def implies(
    context: CrossTable,
    premise: str | Iterable[str],
    conclusion: str | Iterable[str],
    *,
    limit: int | None = None,
) -> Verdict:
    """Check whether every object that has all of `premise` also has all of `conclusion`.

    A premise that no object has implies anything, with support 0 and confidence 1. At most `limit`
    counterexamples are listed, sorted by name. The cost is two passes over the crosses, plus some
    work for each counterexample.

    >>> context = CrossTable.of({"duck": ["flies", "swims"], "owl": ["flies"]})
    >>> bool(implies(context, "swims", "flies"))
    True
    >>> implies(context, "flies", "swims").counterexamples
    (Counterexample(object='owl', missing=('swims',)),)
    """
    check_count("limit", limit)
    given, wanted = context.number_attributes(premise), context.number_attributes(conclusion)
    extent = count_held(context, given) == len(given)
    failing = np.flatnonzero(extent & (count_held(context, wanted) < len(wanted))).tolist()
    support, names = int(np.count_nonzero(extent)), sorted_names(context.attributes, wanted)
    listed = sorted(failing, key=context.objects.__getitem__)[:limit]
    # If the conclusion is one attribute, that is what each one misses, so no row need be read.
    missing = (
        names if len(names) == 1 else tuple(sorted(set(names).difference(context.row(number))))
        for number in listed
    )
    return Verdict(
        premise=sorted_names(context.attributes, given),
        conclusion=names,
        holds=not failing,
        support=support,
        confidence=(support - len(failing)) / support if support else 1.0,
        counterexample_count=len(failing),
        counterexamples=tuple(
            map(Counterexample, map(context.objects.__getitem__, listed), missing)
        ),
    )
