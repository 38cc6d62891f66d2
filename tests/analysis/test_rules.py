"""Rules for a target: the options, the p-values and the refusals."""

import io
import math
import random

import pytest
from analysis_contexts import awkward
from paths import ANIMALS
from rule_reference import column, every_rule, found, length, ranked
from scipy.stats import fisher_exact, hypergeom

from fcagraph import Context, Lattice
from fcagraph.analysis import rules as rules_module
from fcagraph.errors import InputError, TooLargeError, UnknownNameError


def mixed(seed, rows=40):
    rng = random.Random(seed)
    lines = ["age,size,kind,good"]
    for _ in range(rows):
        age, size = rng.randrange(10), rng.randrange(3)
        good = "yes" if rng.random() < (0.8 if 3 <= age <= 6 else 0.1 + size / 5) else "no"
        lines.append(f"{'' if rng.random() < 0.1 else age},{size},{rng.choice('abc')},{good}")
    scale = {"age": "interordinal:3,5,6", "size": "ordinal:1,2"}
    return Context.read(io.StringIO("\n".join(lines)), as_="table", id_column="none", scale=scale)


@pytest.mark.parametrize("seed", range(3))
def test_options_only_filter(seed):
    context = mixed(seed)
    targets = ["good", "not good", "kind=a", "kind=b", "kind=c", "age>=5"]
    whole = ranked(every_rule(context, targets, 6), "leverage")
    for options, keep in [
        ({}, lambda it: True),
        ({"max_premise": 0}, lambda it: False),
        ({"max_premise": 1}, lambda it: length(it[0]) == 1),
        ({"max_premise": 2}, lambda it: length(it[0]) <= 2),
        ({"min_support": "10%", "min_confidence": 0.5}, lambda it: it[2] >= 4 and it[3] >= 0.5),
        ({"min_lift": 1.5}, lambda it: it[4] >= 1.5),
        ({"if_": "size>=1"}, lambda it: "size>=1" in it[0]),
        ({"if_": ["age", "size"]}, lambda it: {"age", "size"} <= set(map(column, it[0]))),
        ({"if_": "3 <= age <= 6"}, lambda it: {"age>=3", "age<=6"} <= set(it[0])),
        ({"without": ["age", "good"]}, lambda it: not {"age", "good"} & set(map(column, it[0]))),
    ]:
        kept, then = list(filter(keep, whole)), ["good", "not good", "kind", "age >= 5"]
        assert found(context, then, sort="leverage", **options) == kept, options
        assert found(context, then, sort="leverage", limit=3, **options) == kept[:3], options


def test_a_range_counts_once_and_reads_as_one():
    [best] = mixed(0, 400).rules("good", max_premise=1, sort="leverage", limit=1)
    assert (best.premise, best.conditions) == (("age<=6", "age>=3"), ("3 <= age <= 6",))
    assert str(best).startswith("3 <= age <= 6 -> good (")


def test_p_values_are_those_of_scipy():
    for context in (mixed(1, 12), mixed(2, 3000)):
        objects, good = len(context.objects), len(context.extent("good"))
        rules = context.rules("good")
        hits = [it.support for it in rules]
        drawn = [it.support + it.counterexample_count for it in rules]
        expected = hypergeom.sf([it - 1 for it in hits], objects, good, drawn)
        assert [it.p_value for it in rules] == pytest.approx(expected, rel=1e-9, abs=0)
        hit, miss = hits[0], drawn[0] - hits[0]
        table = [[hit, miss], [good - hit, objects - good - miss]]
        assert rules[0].p_value == pytest.approx(fisher_exact(table, "greater").pvalue, 1e-9, 0)


def test_the_correction_counts_every_premise_of_the_length():
    rules = mixed(2, 3000).rules("good", without="size")
    # Age has 3 lower bounds, 3 upper ones and 9 pairs. The other attributes are 3 kinds and `good`.
    premises = {1: 15 + 4, 2: 15 * 4 + 6}
    assert {length(it.premise) for it in rules} == {1, 2}
    for it in rules:
        size = length(it.premise)
        assert it.corrected_p_value == pytest.approx(
            min(1, it.p_value * premises[size] * 2**size), rel=1e-12, abs=0
        )


def test_noise_is_seldom_significant_once_corrected():
    contexts = [
        Context({f"g{g}": [m for m in "abcdefghi" if rng.random() < 0.5] for g in range(100)})
        for rng in map(random.Random, range(100))
    ]
    found = [it.rules("a") for it in contexts]
    assert sum(any(it.p_value < 0.05 for it in rules) for rules in found) > 50
    assert sum(any(it.corrected_p_value < 0.05 for it in rules) for rules in found) <= 5


def test_a_lattice_searches_its_whole_context_only_when_asked():
    context = Context.read(ANIMALS)
    iceberg = Lattice.build(context, min_support=4)
    assert iceberg.rules(then="fur") == context.rules("fur")
    assert min(it.support for it in iceberg.rules(max_premise=2)) < 4
    assert iceberg.rules(sort="lift", min_confidence=0.9, min_support=2, limit=3) == context.rules(
        sort="lift", min_confidence=0.9, min_support=2, limit=3
    )
    assert not hasattr(iceberg.rules(min_confidence=0)[0], "leverage")


def test_an_attribute_goes_before_a_column_or_an_absence_of_its_name():
    context = Context({"a": ["x", "not y", "k=1"], "b": ["y", "k=2"], "c": ["k=2"]})
    assert {it.support for it in context.rules("not y")} == {1}
    assert {it.conclusion for it in context.rules("k")} == {("k=1",), ("k=2",)}
    assert {it.conclusion for it in context.rules("not x")} == {("not x",)}


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"then": "kinds"}, UnknownNameError, "attribute or column 'kinds'. Did you mean 'kind'"),
        ({"then": "not god"}, UnknownNameError, "Did you mean 'good'"),
        ({"then": [3]}, InputError, "as text"),
        ({"if_": "age>=3", "without": "age"}, InputError, "leaves out what"),
        ({"sort": "best"}, InputError, "leverage"),
        ({"min_lift": math.nan}, InputError, "lift"),
        ({"min_confidence": 80}, InputError, "from 0 to 1"),
        ({"max_premise": -1}, InputError, "whole number"),
        ({"min_support": 0.1}, InputError, "percentage"),
        ({"max_rules": 5}, TooLargeError, "more than 5 rules. Raise min_support"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        mixed(0).rules(**options)


def test_a_search_that_outgrows_its_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(rules_module, "MAX_SEARCH_BYTES", 100_000)
    with pytest.raises(TooLargeError, match=r"too many premises.*max_premise=2"):
        awkward(1, 300, 48, 0.5).rules("m0")


def test_a_tiny_p_value_is_not_shown_as_zero(cli, tmp_path):
    path = tmp_path / "halves.cxt"
    Context({f"g{g}": ["a", "b"] if g % 2 else [] for g in range(2000)}).write(path)
    assert cli("rules", "--file", path, "--then", "b").out.count("<1e-99") == 2
