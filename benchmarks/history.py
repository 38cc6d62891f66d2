"""Batches, replaces and questions about the past, on mushroom.

python benchmarks/history.py
"""

import random
import tempfile
from pathlib import Path
from statistics import median

from common import command, dataset, print_table, scratch_store, seconds
from shapes import uniform

from fcagraph import Context, Lattice

HELD_OUT, REVISIONS = 1000, 10_000


def batches(store, context):
    """Add the held-out rows one by one, and then again as a batch."""
    rows = dict(context.rows())
    held = {name: rows.pop(name) for name in random.Random(2027).sample(list(rows), HELD_OUT)}
    lattice = store.load("batches", Context(rows, context.attributes))

    def one_by_one():
        for name, row in held.items():
            lattice.add_object(name, row)

    def as_a_batch():
        with lattice.batch():
            one_by_one()

    singly = seconds(one_by_one)
    lattice.revert(1)
    yield f"{HELD_OUT:,} rows as a batch", seconds(as_a_batch), "one by one", singly
    assert lattice.context == context


def changed(context, share):
    """The context, in which this share of the objects have taken the row of another."""
    rng, rows = random.Random(2027), dict(context.rows())
    for name in rng.sample(list(rows), round(share * len(rows))):
        rows[name] = context.intent(rng.choice(context.objects))
    return Context(rows, context.attributes)


def commands(store, context, folder):
    """Each command is a new process, and the server has made a load before."""
    old, new = folder / "old.cxt", folder / "new.cxt"
    context.write(old)
    changed(context, 0.01).write(new)

    def timed(*words, runs=1):
        return median(seconds(lambda: command(*words)) for _ in range(runs))

    load = timed("load", old, "--name", "m")
    replace = ("--name", "m", "--replace")
    yield "`load --replace` of the same file", timed("load", old, *replace, runs=3), "a load", load
    replaces, syncs = [], []
    for _ in range(3):
        replaces.append(timed("load", new, *replace))
        store["m"].undo()
        syncs.append(timed("sync", "m", new))
        store["m"].undo()
    yield "a replace that changes 1% of the rows", median(replaces), "`sync`", median(syncs)
    find = ("find", "m", "-a", context.attributes[0], "--at", 2)
    yield "`find --at`", timed(*find, runs=3), "a load", load
    yield "`diff` of that 1%", timed("diff", "m", "--from", 1, "--to", 2, runs=3), "a load", load
    load = seconds(lambda: store.load("again", old))
    first = median(seconds(lambda: store["m"].at(2).find(context.attributes[0])) for _ in range(3))
    yield "`at(2).find()` on a new handle", first, "`store.load`", load
    diff = median(seconds(lambda: str(store["m"].changed_in(2))) for _ in range(3))
    yield "`diff()` on a new handle", diff, "`store.load`", load


def long_history(store, folder):
    """The first answer at revision 1, which is the furthest from the checkpoint of a backup."""
    lattice, rng = Lattice.build(uniform(200, 12, 0.3), order=()), random.Random(2027)
    objects, attributes = lattice.context.objects, lattice.context.attributes

    def first_answer(revisions):
        while lattice.revision < revisions:
            name, attribute = rng.choice(objects), rng.choice(attributes)
            if not lattice.set(name, add=attribute):
                lattice.set(name, remove=attribute)
        lattice.export(backup := folder / f"{revisions}.json")
        store.load(backup.stem, backup)
        return median(seconds(lambda: store[backup.stem].at(1).find()) for _ in range(3))

    short = first_answer(100)
    yield f"`at(1).find()`, {REVISIONS:,} revisions", first_answer(REVISIONS), "100 of them", short


if __name__ == "__main__":
    mushroom = dataset("mushroom")
    with scratch_store() as opened, tempfile.TemporaryDirectory() as files:
        parts = batches(opened, mushroom), commands(opened, mushroom, Path(files))
        rows = (row for part in (*parts, long_history(opened, Path(files))) for row in part)
        ratios = ((*row, row[3] / row[1]) for row in rows)
        print_table(["work", "s", "baseline", "s", "times as fast"], ratios)
