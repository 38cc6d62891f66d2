"""What a user may ask of the search for rules, and the rules that come back."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypedDict, get_args

from fcagraph.core.limits import MAX_RULES, check_count, check_share
from fcagraph.core.names import Names
from fcagraph.errors import InputError

RuleSort = Literal["support", "confidence", "lift", "leverage", "conviction"]


class RuleOptions(TypedDict, total=False):
    """The keywords that make a lattice's `rules` search the context. See `Context.rules`."""

    if_: Names
    without: Names
    max_premise: int | None
    min_lift: float
    sort: RuleSort
    counterexamples: bool
    max_rules: int


@dataclass(frozen=True)
class RuleRequest:
    """The arguments of `Context.rules`, which describes them."""

    then: Names | None = None
    if_: Names = ()
    without: Names = ()
    max_premise: int | None = None
    min_support: int | str = 1
    min_confidence: float = 0
    min_lift: float = 1
    sort: RuleSort = "confidence"
    limit: int | None = None
    counterexamples: bool = False
    max_rules: int = MAX_RULES

    def __post_init__(self) -> None:
        if self.sort not in get_args(RuleSort):
            raise InputError(f"Rules sort by {', '.join(get_args(RuleSort))}, not {self.sort!r}.")
        check_share("confidence", self.min_confidence)
        if not isinstance(self.min_lift, Real) or not 0 <= self.min_lift < math.inf:
            raise InputError(f"The lift must be a number, 0 or more, not {self.min_lift!r}.")
        check_count("largest premise size", self.max_premise)
        check_count("limit on rules", self.max_rules)
        check_count("limit", self.limit)


# This class is not frozen, since that would make each rule take several times as long to create.
@dataclass(slots=True, unsafe_hash=True)
class TargetRule:
    """A rule with one conclusion, which is surer than with any part of its premise.

    It starts with the fields of a `Rule`, and docs/rules.md defines them all. `conviction` is
    infinite if the rule always holds. `conditions` is the premise with its bounds as ranges.
    `counterexamples` is None unless they were asked for.
    """

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int
    confidence: float
    lift: float
    leverage: float
    conviction: float
    p_value: float
    corrected_p_value: float
    conditions: tuple[str, ...]
    counterexample_count: int
    counterexamples: tuple[str, ...] | None

    def __str__(self) -> str:
        objects = self.support + self.counterexample_count
        return (
            f"{', '.join(self.conditions)} -> {self.conclusion[0]} "
            f"({self.support:,} of {objects:,}, lift {self.lift:.2f})"
        )
