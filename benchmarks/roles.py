"""Mine the public role mining sets, find stray grants planted in one, and mine a large context.

    python benchmarks/roles.py [SET...]

FCAGRAPH_ROLE_DATA names a folder with the HP Labs sets and those of RMPlib. A run that is proven
ends there. The time to its best result is that of the shortest run that finds as few roles, when
the time limit is halved again and again.
"""

import argparse
import os
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from common import DATA, best, measured, print_table

from fcagraph import Context, Roles

ROLE_DATA = Path(os.environ.get("FCAGRAPH_ROLE_DATA", DATA.parent / "roles"))
STRAYS, SEEDS, LARGE = 15, 9, 50_000


def timed(context: Context, limit: float = 10) -> tuple[Roles, float]:
    start = time.perf_counter()
    return context.roles(limit), time.perf_counter() - start


def mine(name: str, context: Context) -> list[object]:
    found, whole = timed(context)
    if whole < 1:
        whole = best(context.roles, 2)
    soonest = limit = whole
    while (limit := limit / 2) > 0.001:
        hurried, seconds = timed(context, limit)
        if len(hurried.roles) > len(found.roles):
            break
        soonest = min(soonest, seconds)
    size = f"{len(context.objects):,} × {len(context.attributes):,}"
    bounds = len(found.roles), found.lower_bound, len(found.witnesses)
    return [
        name,
        size,
        *bounds,
        soonest,
        whole,
        len(context.cover().factors),
        best(context.cover, 2),
    ]


def stray_ranks(context: Context, seed: int) -> list[int]:
    """Give random users a random permission that they lack, and rank those among the outliers."""
    rng, strays = np.random.default_rng(seed), set()
    rows = {name: set(row) for name, row in context.rows()}
    while len(strays) < STRAYS:
        name, permission = str(rng.choice(context.objects)), str(rng.choice(context.attributes))
        if permission not in rows[name]:
            rows[name].add(permission)
            strays.add((name, permission))
    found = Context(rows).outliers(limit=60)
    return [rank for rank, it in enumerate(found, 1) if (it.object, it.attribute) in strays]


def stray_rows(context: Context) -> Iterator[list[object]]:
    runs = [stray_ranks(context, seed) for seed in range(SEEDS)]
    for first in (30, 60):
        counts = [sum(rank <= first for rank in ranks) for ranks in runs]
        yield [
            first,
            statistics.median(counts),
            min(counts),
            best(partial(context.outliers, limit=60), 1),
        ]


def large(stray: float) -> list[object]:
    """Each user has 1 to 3 of 5,000 roles with 3 to 14 permissions, and some stray ones."""
    rng = np.random.default_rng(0)
    roles = [rng.integers(LARGE, size=rng.integers(3, 15)) for _ in range(5000)]
    held = (rng.integers(len(roles), size=rng.integers(1, 4)) for _ in range(LARGE))
    rows = [
        np.concatenate([*(roles[it] for it in some), rng.integers(LARGE, size=rng.poisson(stray))])
        for some in held
    ]
    names, owners = list(map(str, range(LARGE))), np.repeat(range(LARGE), list(map(len, rows)))
    context, results = Context.from_crosses(names, names, owners, np.concatenate(rows)), []
    seconds, memory = measured(lambda: results.append(context.roles()))
    counts = context.incidences, len(results[0].roles), results[0].lower_bound
    return [stray, *counts, seconds, memory, best(partial(context.outliers, limit=60), 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="Mine only these, and nothing else.")
    wanted = parser.parse_args().sets
    paths = sorted(ROLE_DATA.iterdir(), key=lambda it: (".rmp" in it.suffixes, it.name))
    files = {Path(it.name.removesuffix(".gz")).stem: it for it in paths}
    # This compiles or loads all that is timed, and the solver too.
    crown = Context.from_array(~np.eye(7, dtype=bool))
    crown.roles(), crown.cover(), crown.outliers()
    bounds, times = ["roles", "lower bound", "witnesses"], ["to the best, s", "in all, s"]
    print_table(
        ["set", "users × permissions", *bounds, *times, "`cover`", "`cover`, s"],
        (mine(name, Context.read(files[name])) for name in wanted or files),
    )
    if not wanted:
        print_table(
            ["outliers read", f"of {STRAYS} strays, median", "fewest", "s"],
            stray_rows(Context.read(files["americas_small"])),
        )
        print_table(
            ["strays a user", "grants", *bounds[:2], "s", "MB", "outliers, s"], map(large, (0, 1))
        )


if __name__ == "__main__":
    main()
