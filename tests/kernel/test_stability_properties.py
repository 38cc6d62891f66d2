"""The stability index, against counting subsets."""

from collections import Counter

import pytest
from analysis_contexts import awkward, rows_of, small

from fcagraph import Lattice

CONTEXTS = [*small(40), awkward(1, 12, 14, 0.7), awkward(2, 8, 70, 0.5), awkward(3, 90, 9, 0.6)]


def index_by_intent(context):
    """Count the subsets of all objects by what they share."""
    shared = Counter([frozenset(context.attributes)])
    for row in rows_of(context).values():
        for intent, count in list(shared.items()):
            shared[intent & row] += count
    return {tuple(sorted(it)): n / 2 ** len(context.extent(it)) for it, n in shared.items()}


def test_the_index_is_exact_in_a_whole_lattice():
    for context in [*CONTEXTS, awkward(4, 1100, 6, 0.8)]:
        expected = index_by_intent(context)
        for threshold in (0, 1):
            found = Lattice.build(context, threshold).stability("index")
            assert len(found) >= len(expected) - threshold
            indexes = [it.stability for it in found]
            assert indexes == pytest.approx([expected[it.intent] for it in found], abs=1e-14)
            assert indexes == [it.max_stability for it in found] == sorted(indexes, reverse=True)


def test_an_iceberg_bounds_the_index():
    for context in CONTEXTS:
        expected = index_by_intent(context)
        for threshold in (2, 4, 20):
            for it in Lattice.build(context, threshold).stability():
                assert it.stability - 1e-14 <= expected[it.intent] <= it.max_stability + 1e-14
                assert it.support < threshold + 20 or it.delta < 20 or it.stability > 0.9999
