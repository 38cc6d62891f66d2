"""Time analysts' questions through an open handle and as commands.

    python benchmarks/questions.py [SET]...

The first table sets each question's median against a full load in the same run; the aim for find,
meet, join and implies is 1/500. Questions are drawn at random: one to three attributes of a random
object, and pairs of the concepts that those make. Answers are whole unless a limit is named.

The second table keeps the context and shrinks the lattice to an iceberg, in memory and stored: the
cost should stay as it was. The third sets new processes against `python -c "import neo4j"`.
"""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from statistics import median

from common import best, command, dataset, print_table, scratch_store, seconds

from fcagraph import Context, Lattice
from fcagraph.api.lattice import BaseLattice

DRAWS, WARM_UP = 100, 300


def draw(context: Context, rng: random.Random) -> list[str]:
    while not (row := context._table.row(rng.randrange(len(context.objects)))):
        pass
    return rng.sample(row, min(len(row), rng.randint(1, 3)))


def questions(lattice: BaseLattice, context: Context) -> dict[str, Callable[[], object]]:
    rng = random.Random(0)
    found = (lattice.find(draw(context, rng), limit=0) for _ in range(DRAWS))
    ids = [it.id for it in found if not it.below_threshold]
    return {
        "find": lambda: lattice.find(draw(context, rng)),
        "find, limit 50": lambda: lattice.find(draw(context, rng), limit=50),
        "find by objects": lambda: lattice.find(objects=rng.sample(context.objects, 2)),
        "meet": lambda: lattice.meet(*rng.sample(ids, 2)),
        "join": lambda: lattice.join(*rng.sample(ids, 2)),
        "implies": lambda: lattice.implies(draw(context, rng), draw(context, rng)[:1]),
        "concepts, first 50": lambda: lattice.concepts(limit=50),
    }


def milliseconds(ask: Callable[[], object], warm_up: int = WARM_UP) -> float:
    for _ in range(warm_up):
        ask()
    return 1000 * median(seconds(ask) for _ in range(DRAWS))


def measure(
    name: str, icebergs: list[list[object]], commands: list[list[object]]
) -> Iterator[list[object]]:
    context = dataset(name)
    memory = Lattice.build(context)
    with scratch_store() as store:
        small = store.load("iceberg", context, min_support="1%")
        load = seconds(lambda: store.load(name, context))
        asked, in_memory = questions(store[name], context), questions(memory, context)
        for question, ask in asked.items():
            stored = milliseconds(ask)
            share = f"1/{1000 * load / stored:,.0f}"
            yield [name, load, question, stored, share, milliseconds(in_memory[question], 3)]

        for lattices in ((store[name], memory), (small, Lattice.build(context, "1%"))):
            times = [milliseconds(questions(it, context)["find"], DRAWS) for it in lattices]
            icebergs.append([name, len(lattices[0]), *times])

        floor = best(lambda: subprocess.run([sys.executable, "-c", "import neo4j"], check=True))
        for words in (["info", name], ["find", name, "-a", context.attributes[0]]):
            took = best(lambda words=words: command(*words))
            commands.append([name, words[0], took, took / floor])


def main() -> None:
    icebergs: list[list[object]] = []
    commands: list[list[object]] = []
    names = sys.argv[1:] or ["mushroom", "groceries"]
    print_table(
        ["set", "load, s", "question", "stored, ms", "of a load", "in memory, ms"],
        (row for name in names for row in measure(name, icebergs, commands)),
    )
    print_table(["set", "concepts", "find stored, ms", "in memory, ms"], icebergs)
    print_table(["set", "command", "s", "over importing neo4j"], commands)


if __name__ == "__main__":
    main()
