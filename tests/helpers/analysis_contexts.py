"""Small random contexts with the awkward cases in them, for the tests of the analyses."""

import random

from fcagraph import Context


def awkward(seed, objects, attributes, density=None):
    """A context that may have full, empty and duplicate rows and columns."""
    rng = random.Random(seed)
    density = density or rng.choice([0.15, 0.4, 0.6, 0.85])
    table = [[rng.random() < density for _ in range(attributes)] for _ in range(objects)]
    for _ in range(2):
        for _ in range(rng.randrange(3) if table else 0):
            width = len(table[0])
            row = rng.choice([[True] * width, [False] * width, *rng.choices(table, k=2)])
            table[rng.randrange(len(table))] = list(row)
        if objects and attributes:
            table = [list(column) for column in zip(*table, strict=True)]
    names = [f"m{number}" for number in rng.sample(range(attributes), attributes)]
    rows = [[name for name, cross in zip(names, row, strict=True) if cross] for row in table]
    return Context({f"g{number}": row for number, row in enumerate(rows)}, names)


def small(count):
    """Every shape up to 2 x 2, then `count` others up to 11 x 8."""
    shapes = [(g, m) for g in range(3) for m in range(3) for _ in range(4)]
    shapes += [(3 + number % 9, 2 + number % 7) for number in range(count)]
    return [awkward(seed, *shape) for seed, shape in enumerate(shapes)]


def large():
    """Either side of a word's and a block's length."""
    shapes = [(63, 9), (64, 9), (65, 9), (9, 63), (9, 64), (9, 65), (7, 130), (1100, 9)]
    sparse = [awkward(seed, 70, 70, 0.04) for seed in range(3)]
    return [awkward(seed, *shape) for seed, shape in enumerate(shapes)] + sparse


def shuffled(context):
    rng = random.Random(1)
    rows = rng.sample(list(context.rows()), len(context.objects))
    return Context(dict(rows), rng.sample(context.attributes, len(context.attributes)))


def rows_of(context):
    return {name: frozenset(row) for name, row in context.rows()}


def columns_of(context):
    return {name: frozenset(context.extent(name)) for name in context.attributes}
