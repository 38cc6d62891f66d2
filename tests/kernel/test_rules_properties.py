"""The search for rules, against trying every premise."""

import math

import pytest
from analysis_contexts import awkward, shuffled, small
from rule_reference import SORTS, every_rule, found, ranked


def test_every_rule_and_no_other():
    for context in [*small(40), awkward(3, 1100, 7), awkward(4, 513, 7), awkward(5, 60, 9, 0.85)]:
        assert found(context) == ranked(every_rule(context))
        assert context.rules() == shuffled(context).rules()


@pytest.mark.parametrize("sort", SORTS)
def test_a_limit_gives_the_exact_best(sort):
    for context in [awkward(seed, 12 + 9 * seed, 7, 0.6) for seed in range(5)]:
        whole = ranked(every_rule(context), sort)
        for limit in (None, 0, 1, 3, 10, 10**30):
            assert found(context, sort=sort, limit=limit) == whole[:limit]


def test_small_batches_give_the_same():
    context = awkward(1, 300, 48, 0.5)
    whole = context.rules("m0", max_premise=3, sort="leverage")
    assert math.comb(47, 3) > 8192 and len(whole) > 2000
    assert context.rules("m0", max_premise=3, sort="leverage", limit=700) == whole[:700]
    expected = every_rule(context, ["m0"], 3)
    assert {it.premise for it in whole} == {it[0] for it in expected}
