"""A whole attenuation, against rebuilding lattice, tree and couplings at each step.

    python benchmarks/attenuation.py

The contexts that the baseline builds from are prepared beforehand, and not timed.
"""

from common import best, dataset, print_table

from fcagraph import Lattice


def measure(name):
    lattice = Lattice.build(dataset(name))
    process, contexts = lattice.attenuate(), [lattice.context]
    contexts += [process.lattice().context for _ in process][:-1]

    def rebuild():
        for context in contexts:
            Lattice.build(context).coupling()

    ours, baseline = best(lambda: lattice.attenuate().run()), best(rebuild, 3)
    return name, len(contexts), ours, baseline, baseline / ours


if __name__ == "__main__":
    header = ["set", "steps", "attenuation, s", "rebuilding, s", "times as fast"]
    print_table(header, map(measure, ("mushroom", "groceries", "votes")))
