"""The filter on stability, maximal concepts and minimal generators, against their definitions."""

from itertools import combinations

import pytest
from analysis_contexts import awkward, rows_of, small
from paths import ANIMALS

from fcagraph import Context, Lattice
from fcagraph.analysis import generators
from fcagraph.errors import InputError, TooLargeError, UnknownNameError


def test_min_stability_keeps_what_is_sure_and_tells_of_the_rest(caplog):
    for threshold in (0, 3):
        lattice = Lattice.build(Context.read(ANIMALS), threshold)
        whole = lattice.concepts(min_stability=0)
        assert lattice.concepts(min_stability=0.5) == [it for it in whole if it.stability >= 0.5]
        undecided = sum(it.stability < 0.5 <= it.max_stability for it in whole)
        assert bool(undecided) == bool(threshold) == (f"out {undecided} concept" in caplog.text)
        rising = [it.stability for it in lattice.concepts("index", reverse=True)]
        assert rising == sorted(it.stability for it in whole)
    with pytest.raises(InputError, match="from 0 to 1"):
        lattice.concepts(min_stability=50)


def test_maximal_concepts():
    for context in [*small(40), awkward(2, 8, 70, 0.5)]:
        for threshold, least in ((0, 0), (0, 3), (2, 0), (2, 4)):
            lattice = Lattice.build(context, threshold)
            frequent = lattice.concepts(min_support=max(least, 1))
            expected = [it for it in frequent if not any(other < it for other in frequent)]
            assert lattice.concepts(maximal=True, min_support=least) == expected


def test_minimal_generators():
    for context in [*small(40), awkward(1, 20, 10, 0.8)]:
        rows, by_intent = rows_of(context).values(), {}
        for size in range(len(context.attributes) + 1):
            for some in combinations(sorted(context.attributes), size):
                having = (it for it in rows if it.issuperset(some))
                found = by_intent.setdefault(
                    frozenset(context.attributes).intersection(*having), []
                )
                if not any(set(it) < set(some) for it in found):
                    found.append(some)
        for intent, expected in by_intent.items():
            assert [it.attributes for it in context.generators(expected[-1])] == expected
            assert [it.attributes for it in context.generators(intent, limit=2)] == expected[:2]


def test_generators_name_a_concept_as_find_does(monkeypatch):
    lattice = Lattice.build(Context.read(ANIMALS), min_support=5)
    for names in ({"objects": ["duck", "owl"]}, {"attributes": "swims", "objects": "bat"}, {}):
        assert lattice.generators(**names) == lattice.generators(lattice.find(**names).intent)
    with pytest.raises(UnknownNameError, match="Did you mean 'swims'"):
        lattice.generators("swim")
    monkeypatch.setattr(generators, "MAX_GENERATOR_STEPS", 3)
    with pytest.raises(TooLargeError, match="too many candidates"):
        lattice.generators(objects="duck")
