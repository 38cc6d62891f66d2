"""The fewest roles, against exhaustive search, and with all that the result promises."""

import random
import signal
from itertools import combinations, count, product

import pytest
from analysis_contexts import awkward, rows_of, shuffled, small

from fcagraph import Context
from fcagraph.errors import InputError


def crosses_of(context):
    return {(name, attribute) for name, row in context.rows() for attribute in row}


def fewest(context, covered=frozenset()):
    """Try every concept for some cross that is left, with ever more roles allowed."""
    intents = set()
    for row in rows_of(context).values():
        intents |= {row} | {row & other for other in intents}
    blocks = [set(product(context.extent(it), it)) for it in intents]
    holding = {cross: [it for it in blocks if cross in it] for cross in crosses_of(context)}

    def suffice(roles, left):
        if not left or not roles:
            return not left
        return any(suffice(roles - 1, left - it) for it in min(map(holding.get, left), key=len))

    return next(roles for roles in count() if suffice(roles, holding.keys() - covered))


def check(context, found):
    rows, crosses = rows_of(context), crosses_of(context)
    for name, row in rows.items():
        held = [set(role.attributes) for role in found.roles if name in role.objects]
        assert set().union(*held) == row
        assert all(own.difference(*(it for it in held if it is not own)) for own in held)
    assert set(found.witnesses) <= crosses
    for (g, m), (h, n) in combinations(found.witnesses, 2):
        assert n not in rows[g] or m not in rows[h]
    fixed = sum(role.fixed for role in found.roles)
    assert found.lower_bound == fixed + len(found.witnesses) + found.raised_by_solver
    assert found.proven == (found.lower_bound == len(found.roles))
    assert found.lower_bound <= len({role.name for role in found.roles}) == len(found.roles)


def crown(size):
    """Each object lacks one attribute. No more than three witnesses exist, however large it is."""
    return Context({f"g{g}": [f"m{m}" for m in range(size) if m != g] for g in range(size)})


def plain(seed, size, density):
    rng = random.Random(seed)
    rows = ([f"m{m}" for m in range(size) if rng.random() < density] for _ in range(size))
    return Context({f"g{g}": row for g, row in enumerate(rows)})


def test_the_roles_are_as_few_as_exhaustive_search_finds():
    for context in small(80) + [plain(seed, 7, 0.65) for seed in range(25)]:
        found = context.roles()
        check(context, found)
        assert found.proven and len(found.roles) == fewest(context)
        assert shuffled(context).roles() == found


def test_the_solver_raises_the_bound_where_witnesses_cannot():
    # By Sperner's theorem, k roles serve a crown of at most C(k, k // 2) objects.
    found = crown(7).roles()
    check(crown(7), found)
    assert (len(found.roles), found.proven, found.raised_by_solver) == (5, True, 2)
    assert shuffled(crown(7)).roles() == found


def test_planted_roles_are_found_again():
    rng = random.Random(0)
    roles = [rng.sample(range(80), 8) for _ in range(25)]
    rows = {g: {m for role in rng.sample(roles, 4) for m in role} for g in range(60)}
    found = Context.from_dict(rows).roles(60)
    assert found.proven and len(found.roles) <= 25


def test_the_rest_is_mined_around_fixed_roles():
    for seed in range(40):
        context, rng = awkward(seed, 7, 6), random.Random(seed)
        fixed = {name: rng.sample(context.attributes, 2) for name in ("clerk", "role 1")}
        found = context.roles(fixed=fixed)
        check(context, found)
        assert {it.name: set(it.attributes) for it in found.roles if it.fixed} == {
            name: set(held) for name, held in fixed.items()
        }
        covered = {cross for it in fixed.values() for cross in product(context.extent(it), it)}
        assert covered.isdisjoint(found.witnesses)
        assert found.proven and len(found.roles) == 2 + fewest(context, covered)


@pytest.mark.parametrize("looks", [0, 2, 3, 4, 6, 12, 40, 400])
def test_the_result_is_whole_wherever_the_time_ends(looks, monkeypatch):
    context, times = plain(1, 24, 0.6), count()
    monkeypatch.setattr("fcagraph.analysis.roles.mining.monotonic", lambda: next(times))
    found = context.roles(looks)
    check(context, found)
    assert not found.proven and not found.interrupted and len(found.roles) <= 24
    assert found.lower_bound > 0
    assert looks < 400 or len(found.roles) <= len(context.cover().factors)


def test_ctrl_c_gives_the_best_so_far():
    context = plain(1, 40, 0.7)
    found = context.roles(600, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    check(context, found)
    assert found.interrupted and not found.proven


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seconds": -1}, "time limit"),
        ({"seconds": float("nan")}, "time limit"),
        ({"fixed": ["m1"]}, "dictionary"),
        ({"fixed": {"clerk": []}}, "no permissions"),
        ({"fixed": {"m1": ["clerk"]}}, "none of the roles' permissions"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        crown(3).roles(**options)
