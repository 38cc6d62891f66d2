"""Seeded contexts of awkward shapes. `scale` multiplies the side that makes each awkward."""

import numpy as np

from fcagraph import Context


def from_cells(rows, columns) -> Context:
    objects = [f"g{number}" for number in range(int(rows.max()) + 1)]
    attributes = [f"m{number}" for number in range(int(columns.max()) + 1)]
    return Context.from_crosses(objects, attributes, rows, columns)


def uniform(objects, attributes, density, seed=7) -> Context:
    return from_cells(
        *np.nonzero(np.random.default_rng(seed).random((objects, attributes)) < density)
    )


def tall(scale=1):
    return uniform(50_000 * scale, 16, 0.3)


def wide(scale=1):
    return uniform(16, 2_000 * scale, 0.3)


def sparse(scale=1):
    """Documents with a few tags each, some tags far more common than others."""
    rng, objects = np.random.default_rng(7), 20_000 * scale
    rows = np.repeat(np.arange(objects), 4)
    return from_cells(rows, (np.exp(rng.random(len(rows)) * np.log(objects / 4)) - 1).astype(int))


def dense(scale=1):
    return uniform(50 if scale == 1 else 90, 32, 0.65)


def duplicates(scale=1):
    """100 distinct rows, repeated, over 30 distinct columns, each there twice."""
    rng = np.random.default_rng(7)
    table = np.tile(rng.random((100, 30)) < 0.35, 2)
    return from_cells(*np.nonzero(table[rng.integers(100, size=20_000 * scale)]))


def chain(scale=1):
    """The crosses, which are the size of the input and of the intents, grow by `scale`."""
    return from_cells(*np.tril_indices(round(2_000 * scale**0.5)))


def contranominal(scale=1):
    return from_cells(*np.nonzero(~np.eye(18 if scale == 1 else 21, dtype=bool)))


SHAPES = (tall, wide, sparse, dense, duplicates, chain, contranominal)
