import pytest
from analysis_contexts import awkward

from fcagraph import Context, Implication
from fcagraph.errors import InputError, TooLargeError

implications = Context.implications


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
