"""Rules for a target by their definition, and ours in the same form."""

import math
from fractions import Fraction
from itertools import combinations

from analysis_contexts import columns_of

SORTS = ("support", "confidence", "lift", "leverage", "conviction")


def column(name):
    return name.replace("<", "=").replace(">", "=").split("=")[0].removeprefix("not ")


def length(premise):
    return len({column(it) if "<=" in it or ">=" in it else it for it in premise})


def every_rule(context, targets=None, longest=99):
    """Each rule by the definition, as (premise, conclusion, the five measures, counterexamples)."""
    holders, everyone = columns_of(context), frozenset(context.objects)
    extents = {
        premise: everyone.intersection(*map(holders.get, premise))
        for size in range(min(longest, len(holders)) + 1)
        for premise in combinations(sorted(holders), size)
    }
    for name in targets or holders:
        target = holders[name] if name in holders else everyone - holders[name[4:]]
        sure = {x: Fraction(len(it & target), len(it)) for x, it in extents.items() if it & target}
        for premise, confidence in sure.items():
            parts = (it for size in range(len(premise)) for it in combinations(premise, size))
            if not premise or column(name) in map(column, premise):
                continue
            if all(confidence > sure[it] for it in parts):
                extent, base = extents[premise], sure[()]
                leverage = (confidence - base) * len(extent) / len(everyone)
                conviction = (1 - base) / (1 - confidence) if confidence < 1 else math.inf
                measures = len(extent & target), confidence, confidence / base, leverage, conviction
                yield premise, name, *map(float, measures), tuple(sorted(extent - target))


def ranked(rules, sort="confidence"):
    key = 2 + SORTS.index(sort)
    return sorted(rules, key=lambda it: (-it[key], -it[2], -it[3], len(it[0]), it[0], it[1]))


def found(context, *then, **options):
    return [
        (it.premise, *it.conclusion, *(getattr(it, name) for name in SORTS), it.counterexamples)
        for it in context.rules(*then, counterexamples=True, **options)
    ]
