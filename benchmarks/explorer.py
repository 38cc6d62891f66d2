"""Moving between concepts in the explorer, on a small lattice and on a large one.

A seeded walk follows links from the top down to the bottom, again and again. Each move is timed
as the server's answer, and as Chromium's whole page load. Run it from the repository's root.
"""

import random
import statistics
import sys
from pathlib import Path

from common import dataset, print_table, scratch_store

from fcagraph.explorer import Explorer

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from chromium import running_chromium

MOVES, WARM_UP = 150, 100
TIMES = """() => {
  const [it] = performance.getEntriesByType("navigation");
  return [it.responseEnd - it.requestStart, it.domComplete, it.decodedBodySize];
}"""


def walk(page, top, moves, seed):
    """The server's and the page's milliseconds, and the page's bytes, for each move."""
    choose, address = random.Random(seed).choice, top
    for _ in range(moves):
        assert page.goto(address).ok
        yield page.evaluate(TIMES)
        lower = page.eval_on_selector_all(".lower a:not(.more)", "all => all.map(a => a.href)")
        address = choose(lower) if lower else top


def rows(store, page):
    # Both are loaded and warmed first, so that neither meets a colder server than the other.
    lattices = {name: store.load(name, dataset(name)) for name in ("zoo", "mushroom")}
    for lattice in lattices.values():
        with Explorer(lattice) as explorer:
            list(walk(page, explorer.url, WARM_UP, seed=0))
    baseline = None
    for name, lattice in lattices.items():
        with Explorer(lattice) as explorer:
            server, loaded, size = zip(*walk(page, explorer.url, MOVES, seed=1), strict=True)
        median = float(statistics.median(loaded))
        baseline = baseline or median
        yield (
            name,
            len(lattice),
            float(statistics.median(server)),
            median,
            statistics.quantiles(loaded, n=20)[-1],
            statistics.median(size) / 1000,
            median / baseline,
        )


if __name__ == "__main__":
    with scratch_store() as store, running_chromium() as browser:
        header = ["lattice", "concepts", "server, ms", "page, ms", "page p95, ms", "kB", "× zoo"]
        print_table(header, rows(store, browser.new_page()))
