import pytest
from analysis_contexts import awkward, large, rows_of, shuffled, small

from fcagraph import Context, Implication
from fcagraph.errors import InputError, TooLargeError

implications = Context.implications


def naive_basis(context):
    """By the definition, smallest sets first: a pseudo-intent is not closed, and holds the closure
    of each pseudo-intent inside it. A set that lacks such a closure gives way to their union."""
    rows, everything = rows_of(context).values(), frozenset(context.attributes)
    levels = [set() for _ in range(len(everything) + 1)]
    levels[0].add(frozenset())
    basis = []
    for level in levels:
        for premise in level:
            grown = premise.union(*(closed for inner, closed, _ in basis if inner < premise))
            if grown == premise:
                extent = [row for row in rows if premise <= row]
                grown = everything.intersection(*extent)
                if grown != premise:
                    basis.append((premise, grown, len(extent)))
            for larger in (
                [grown] if grown != premise else [premise | {m} for m in everything - premise]
            ):
                levels[len(larger)].add(larger)
    found = [Implication(tuple(sorted(p)), tuple(sorted(c - p)), n) for p, c, n in basis]
    return sorted(found, key=lambda rule: (-rule.support, len(rule.premise), rule.premise))


def test_the_basis_and_its_parts_match_the_definition():
    for context in small(400) + large():
        whole = naive_basis(context)
        assert implications(context) == whole == implications(shuffled(context))
        for support, size in [(1, None), (2, 3), (5, None), (0, 0), (0, 1), (0, 2), (0, 12)]:
            part = [r for r in whole if r.support >= support]
            part = [r for r in part if size is None or len(r.premise) <= size]
            assert implications(context, min_support=support, max_premise=size) == part


def test_a_premise_that_no_object_has_implies_everything():
    context = Context({"1": ["a"], "2": ["b"], "3": ["c"]})
    assert implications(context)[0] == Implication(("a", "b"), ("c",), 0)
    assert implications(context, min_support=1) == []
    assert implications(Context({}, ["b", "a"])) == [Implication((), ("a", "b"), 0)]


def test_the_minimum_support_may_be_a_percentage():
    context = awkward(2, 30, 12, 0.5)
    assert implications(context, min_support="9%") == implications(context, min_support=3) != []


def test_limits_are_exact_and_suggest_a_minimum_support():
    context = awkward(2, 30, 12, 0.5)
    size = len(implications(context))
    assert len(implications(context, max_implications=size)) == size
    with pytest.raises(TooLargeError, match=f"more than {size - 1} implications.*min_support="):
        implications(context, max_implications=size - 1)


def test_an_exponential_search_is_stopped_though_it_finds_nothing():
    names = [str(number) for number in range(60)]
    context = Context({name: set(names) - {name} for name in names})
    with pytest.raises(TooLargeError, match=r"1,000 concepts.*min_support="):
        implications(context, max_concepts=1000)
    assert implications(context, max_premise=2) == []


def test_a_wide_sparse_context_is_refused_without_a_minimum_support():
    context = Context({str(number): [f"a{number}", f"b{number}"] for number in range(3000)})
    with pytest.raises(TooLargeError, match=r"names.*min_support="):
        implications(context)
    assert len(implications(context, min_support=1)) == 6000


def test_progress_reaches_the_end():
    calls = []
    implications(awkward(2, 30, 12), progress=lambda *call: calls.append(call[1:]))
    assert calls == sorted(calls)
    assert calls[-1] == (12, 12)


@pytest.mark.parametrize("options", [{"min_support": -1}, {"max_premise": 1.5}])
def test_bad_limits_are_refused(options):
    with pytest.raises(InputError):
        implications(Context({}), **options)
