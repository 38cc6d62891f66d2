import pytest
from analysis_contexts import awkward

from fcagraph import Context
from fcagraph.analysis import cover as module
from fcagraph.errors import InputError, TooLargeError

cover = Context.cover


def test_the_cover_stops_at_the_coverage_asked_for():
    *_, before, last = cover(awkward(3, 60, 20, 0.3), coverage=0.8).factors
    assert before.coverage < 0.8 <= last.coverage


def test_a_rare_role_made_of_common_permissions_is_found():
    roles = [[f"p{role}.{number}" for number in range(6)] for role in range(5)]
    roles.append([role[0] for role in roles])
    rows = {
        f"u{role}.{user}": [*permissions, f"noise{role}.{user}"]
        for role, permissions in enumerate(roles)
        for user in range(40 if role < 5 else 10)
    }
    found = cover(Context(rows), limit=6)
    assert sorted(list(factor.attributes) for factor in found.factors) == sorted(roles)


def test_a_role_comes_out_whole_though_most_members_lack_a_part():
    role = [f"p{number:02}" for number in range(20)]
    rows = {f"whole{user}": role for user in range(10)}
    rows |= {f"lacks{user}": role[: user // 2] + role[user // 2 + 1 :] for user in range(24)}
    rows |= {f"other{user}": ["q"] for user in range(60)}
    assert list(cover(Context(rows), limit=1).factors[0].attributes) == role


@pytest.mark.parametrize(
    "options", [{"limit": -1}, {"coverage": 95}, {"coverage": 0}, {"coverage": float("nan")}]
)
def test_bad_limits_are_refused(options):
    with pytest.raises(InputError):
        cover(Context({}), **options)


def test_a_context_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(module, "MAX_PAIRS", 7)
    with pytest.raises(TooLargeError, match="too large and dense"):
        cover(Context({"1": ["a", "b"], "2": ["a", "b"]}))
