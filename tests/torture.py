"""Real writer processes that race and are killed. The tests run a little of this; for the rest:

    python tests/torture.py

That makes 4 writers do 250 commits each, and then kills writers or the server 200 times. Half of
the commits are batches. Afterwards, `at()` must show every revision as its writer left it.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from itertools import count, islice
from pathlib import Path

import psutil

from fcagraph import Context, connect
from fcagraph.server import Server

ATTRIBUTES = [f"m{number}" for number in range(10)]


def first_context():
    rng = random.Random(0)
    return Context({f"g{number}": rng.sample(ATTRIBUTES, 5) for number in range(30)}, ATTRIBUTES)


def script(writer):
    """A writer's commits. Each is a list of edits, with the rows that the writer owns after it."""
    rng, edits, before = random.Random(writer), single_edits(writer), {}
    while True:
        commit, rows = [], before
        # A batch whose edits cancel each other would make no revision, so it goes on.
        while rows == before:
            more, states = zip(*islice(edits, rng.choice([1, 1, 2, 5])), strict=True)
            commit, rows = [*commit, *more], states[-1]
        yield commit, (before := rows)


def single_edits(writer):
    rng, rows = random.Random(writer), {}
    for number in count():
        name, row = rng.choice(sorted(rows) or [""]), rng.sample(ATTRIBUTES, rng.randint(1, 7))
        if len(rows) > 3 or (rows and rng.random() < 0.2):
            del rows[name]
            yield ("remove_object", name), dict(rows)
        elif rows and rng.random() < 0.3 and set(row) != rows[name]:
            edit = "set", name, row, sorted(rows[name] - set(row))
            rows[name] = set(row)
            yield edit, dict(rows)
        else:
            rows[f"{writer}/{number}"] = set(row)
            yield ("add_object", f"{writer}/{number}", row), dict(rows)


def write(name, writer, edits):
    """Print each revision once it is acknowledged."""
    with connect() as store:
        lattice = store[name]
        for commit, _ in islice(script(writer), edits):
            with lattice.batch() if len(commit) > 1 else nullcontext() as batch:
                for method, *arguments in commit:
                    change = getattr(lattice, method)(*arguments)
            print((batch.change if batch else change).revision, flush=True)


class Writer:
    def __init__(self, name, label, edits, environment):
        self.label, self.revisions = label, []
        command = [sys.executable, __file__, json.dumps([name, label, edits])]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def await_edit(self):
        self.revisions.append(int(self.process.stdout.readline()))

    def finish(self):
        with self.process.stdout as lines:
            self.revisions += map(int, lines)
        return self.process.wait()

    def own_rows(self, context):
        return {g: set(row) for g, row in context.rows() if g.startswith(f"{self.label}/")}


def check(lattice, writers, revision_before):
    """Nothing is lost, nothing is applied twice, and the graph is whole."""
    # A commit that a killed writer had sent may still be under way. A write waits for it.
    lattice.add_object("probe")
    lattice.undo()
    probes = {it.number for it in lattice.log(object="probe")}
    scripts = {writer: script(writer.label) for writer in writers}
    rows, made = {writer: {} for writer in writers}, {writer: [] for writer in writers}
    for revision in sorted(set(range(revision_before + 1, lattice.revision + 1)) - probes):
        # Each revision is the whole of one writer's next commit, and nothing else.
        context = lattice.at(revision).context
        (writer,) = [it for it in writers if it.own_rows(context) != rows[it]]
        rows[writer] = next(scripts[writer])[1]
        assert writer.own_rows(context) == rows[writer]
        made[writer].append(revision)
    for writer in writers:
        assert writer.own_rows(lattice.context) == rows[writer]
        # A killed writer may have made one more revision than it could acknowledge.
        assert writer.revisions in (made[writer], made[writer][:-1]), writer.label
    assert lattice.verify().differences == []


def race(lattice, environment, writers, edits):
    before = lattice.revision
    running = [Writer(lattice.name, f"racer{n}", edits, environment) for n in range(writers)]
    assert [writer.finish() for writer in running] == [0] * writers
    assert [len(writer.revisions) for writer in running] == [edits] * writers
    check(lattice, running, before)


def kill_writers(lattice, environment, seed, writers=2):
    rng, before = random.Random(seed), lattice.revision
    running = [Writer(lattice.name, f"w{seed}-{n}", 10**6, environment) for n in range(writers)]
    try:
        for writer in running:
            writer.await_edit()
    finally:
        for writer in running:
            time.sleep(rng.uniform(0, 0.1))
            writer.process.kill()
            writer.finish()
    check(lattice, running, before)


def kill_server(lattice, environment, seed):
    """The writer must restart the managed server, settle its commit, and go on."""
    before, writer = lattice.revision, Writer(lattice.name, f"s{seed}", 12, environment)
    writer.await_edit()
    time.sleep(random.Random(seed).uniform(0, 0.1))
    psutil.Process(Server().status().pid).kill()
    assert writer.finish() == 0 and len(writer.revisions) == 12
    check(lattice, [writer], before)


def main():
    with tempfile.TemporaryDirectory() as home:
        for variable in [name for name in os.environ if name.startswith("NEO4J_")]:
            del os.environ[variable]
        os.environ.update(FCAGRAPH_HOME=home, FCAGRAPH_HEAP="1g", FCAGRAPH_PAGE_CACHE="256m")
        try:
            with connect() as store:
                lattice = store.load("torture", first_context())
                race(lattice, os.environ, writers=4, edits=250)
                print("4 writers x 250 edits: nothing lost", flush=True)
                for seed in range(20):
                    for round_number in range(3):
                        kill_writers(lattice, os.environ, 3 * seed + round_number, writers=3)
                    kill_server(lattice, os.environ, seed)
                    print(
                        f"{10 * (seed + 1)} kills: whole at revision {lattice.revision}", flush=True
                    )
        finally:
            Server(Path(home)).stop()


if __name__ == "__main__":
    write(*json.loads(sys.argv[1])) if sys.argv[1:] else main()
