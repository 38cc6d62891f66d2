"""Load, edit, query and drop over 3 million concepts, with the managed server's defaults.

python benchmarks/scale.py
"""

from statistics import median

import psutil
from common import measured, print_table, scratch_store, seconds
from shapes import uniform

from fcagraph.server import Server


def steps(store):
    context, other = uniform(8_000, 60, 0.195), uniform(20, 60, 0.195, seed=8)
    server = psutil.Process(Server().status().pid)

    def step(label, work):
        taken, peak = measured(work)
        disk = Server().status().data_bytes
        return label, taken, peak, server.memory_info().rss >> 20, disk >> 20

    yield step("load", lambda: store.load("large", context, order=()))
    lattice = store["large"]
    yield str(lattice.info()), "", "", "", ""
    edits = [
        seconds(lambda it=it: lattice.add_object(f"new {it[0]}", it[1])) for it in other.rows()
    ]
    yield "add an object, median of 20", median(edits), "", "", ""
    finds = [seconds(lambda it=it: lattice.find(it[1][:3], limit=50)) for it in other.rows()]
    yield "find, median of 20", median(finds), "", "", ""
    yield step("the first 50 concepts", lambda: lattice.concepts(limit=50))
    yield step("tree to depth 2", lambda: lattice.tree(depth=2))
    yield step("coupling", lattice.coupling)
    yield step("drop", lambda: store.drop("large", yes=True))


if __name__ == "__main__":
    with scratch_store() as opened:
        print_table(["step", "s", "client's peak, MB", "server, MB", "disk, MB"], steps(opened))
