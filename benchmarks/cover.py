"""Plant 200 roles in the noisy permissions of 20,000 users, and see how many `cover` finds.

    python benchmarks/cover.py [--seed N]

A role has 5 to 25 of 2,000 permissions, drawn at random, so roles overlap. A user has 1 to 4 roles,
and the role of rank r is drawn in proportion to 1/r: the rarest have about 40 users. Then each user
gains stray permissions and loses a share of the proper ones.

A role is found if a factor has exactly its permissions, and nearly found at a Jaccard index of 0.8.
A factor is an exact concept, so users who lost one of a role's permissions need further factors,
which push the rare roles down the list. The cover is cut short, because a full one ends up with a
factor for each stray permission, and those make the roles needless.
"""

import argparse

import numpy as np
from common import best, print_table

from fcagraph import Context

USERS, ROLES, MOST = 20_000, 200, 1000

# Permissions in all, stray permissions per user, and the share of proper ones lost.
NOISE = ((2000, 0, 0), (2000, 2, 0), (2000, 10, 0), (500, 2, 0), (2000, 2, 0.01), (2000, 2, 0.05))


def planted(
    permissions: int, stray: float, lost: float, seed: int
) -> tuple[Context, list[frozenset[str]]]:
    rng = np.random.default_rng(seed)
    roles = [rng.choice(permissions, rng.integers(5, 26), replace=False) for _ in range(ROLES)]
    weights = 1 / np.arange(1, ROLES + 1)
    rows = []
    for _ in range(USERS):
        held = rng.choice(ROLES, rng.integers(1, 5), replace=False, p=weights / weights.sum())
        proper = np.unique(np.concatenate([roles[role] for role in held]))
        strays = rng.integers(permissions, size=rng.poisson(stray))
        rows.append(np.append(proper[rng.random(len(proper)) >= lost], strays))
    names = [f"permission{number}" for number in range(permissions)]
    context = Context.from_crosses(
        [f"user{number}" for number in range(USERS)],
        names,
        np.repeat(np.arange(USERS), [len(row) for row in rows]),
        np.concatenate(rows),
    )
    return context, [frozenset(names[number] for number in role) for role in roles]


def measure(permissions: int, stray: float, lost: float, seed: int) -> list[object]:
    context, roles = planted(permissions, stray, lost, seed)
    factors = [frozenset(factor.attributes) for factor in context.cover(limit=MOST).factors]
    found = [len(set(roles).intersection(factors[:end])) for end in (ROLES, 2 * ROLES, None)]
    nearly = sum(any(len(r & f) >= 0.8 * len(r | f) for f in factors if r & f) for r in roles)
    first, whole = best(lambda: context.cover(limit=ROLES), 2), best(context.cover, 1)
    return [permissions, stray, f"{lost:.0%}", *found, nearly, len(factors), first, whole]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    found = [f"found in {ROLES} factors", f"in {2 * ROLES}", f"in {MOST:,}", "nearly"]
    times = [f"{ROLES} factors, s", "all, s"]
    print_table(
        ["permissions", "stray", "lost", *found, "factors", *times],
        (measure(*noise, seed) for noise in NOISE),
    )


if __name__ == "__main__":
    main()
