"""`Lattice.build`, with supports, links and tree, against pyfim, which finds the concepts alone.

python benchmarks/build.py
"""

import fim
from common import SETS, best, dataset, geometric_mean, print_table

from fcagraph import Lattice


def rows():
    ratios = []
    for name in SETS:
        context = dataset(name)
        baskets = list(context._table.numbered_rows())
        lattice = Lattice.build(context)
        ours = best(lambda context=context: Lattice.build(context))
        theirs = best(lambda baskets=baskets: fim.fpgrowth(baskets, target="c", supp=-1, zmin=0))
        ratios.append(ours / theirs)
        yield name, len(lattice), lattice.link_count, 1e3 * ours, 1e3 * theirs, ratios[-1]
    yield "geometric mean", "", "", "", "", geometric_mean(ratios)


if __name__ == "__main__":
    print_table(["set", "concepts", "links", "build, ms", "pyfim, ms", "ratio"], rows())
