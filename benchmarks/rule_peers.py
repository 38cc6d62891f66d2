"""Time one peer's search for rules, for rules.py. It needs no fcagraph.

Reads a job as JSON, and prints the seconds and what was found. Each peer starts from its own kind
of table in memory, and takes the quickest way that it offers.
"""

import json
import sys
import time
import warnings
from functools import partial

import pandas as pd


def timed(*ways):
    """The best time of any of these ways, and its result."""
    runs = []
    for work in ways:
        times = []
        while len(times) < 5 and sum(times) < 2:
            start = time.perf_counter()
            found = work()
            times.append(time.perf_counter() - start)
        runs.append((min(times), found))
    return min(runs, key=lambda run: run[0])


def boolean_frame(rows):
    names = sorted(set().union(*rows))
    return pd.DataFrame([[name in row for name in names] for row in map(set, rows)], columns=names)


def pyfim(rows, target, support, confidence, longest):
    from fim import arules

    roles = {None: "antecedent", target: "consequent"}
    bounds = {"supp": -support, "conf": 100 * confidence - 1e-9, "zmin": 2, "zmax": longest + 1}
    taken, found = timed(partial(arules, rows, **bounds, report="ab", mode="o", appear=roles))
    return taken, [(sorted(premise), hits, objects) for _, premise, hits, objects in found]


def mlxtend(rows, target, support, confidence, longest):
    from mlxtend.frequent_patterns import apriori, fpgrowth

    frame = boolean_frame(rows)

    # Its association_rules would make the rules for every conclusion, which takes far longer.
    def rules(mine):
        sets = mine(frame, (support - 0.5) / len(rows), use_colnames=True, max_len=longest + 1)
        counts = dict(zip(sets["itemsets"], (sets["support"] * len(rows)).round(), strict=True))
        premises = ((it - {target}, n) for it, n in counts.items() if target in it and len(it) > 1)
        return [(sorted(it), n, counts[it]) for it, n in premises if n / counts[it] >= confidence]

    miners = [fpgrowth, partial(apriori, low_memory=True)]
    # Plain apriori holds every candidate's rows at once, which only a small table allows.
    miners += [apriori] * (frame.size < 20_000)
    return timed(*(partial(rules, it) for it in miners))


def subgroups(frame, target, selectors, longest):
    import pysubgroup as ps

    def search(algorithm):
        goal = ps.BinaryTarget(target, True)
        task = ps.SubgroupDiscoveryTask(frame, goal, selectors, ps.WRAccQF(), 10, longest)
        return algorithm.execute(task).to_descriptions()

    ways = [partial(search, it) for it in (ps.DFS(ps.BitSetRepresentation), ps.Apriori())]
    # Apriori compiles itself in its first run, which is not timed.
    ways[1]()
    taken, found = timed(*ways)
    return taken, [(sorted(it.attribute_name for it in x.selectors), q) for q, x in found]


def pysubgroup(rows, target, longest):
    from pysubgroup import EqualitySelector

    frame = boolean_frame(rows)
    selectors = [EqualitySelector(name, True) for name in frame.columns if name != target]
    return subgroups(frame, target, selectors, longest)


def default_bins(name, target, longest):
    from pysubgroup import create_selectors

    frame = numeric_frame(name)
    return subgroups(frame, target, create_selectors(frame, ignore=[target]), longest)


def numeric_frame(name):
    """One of scikit-learn's tables. The column `first` tells whether a row is of class 0."""
    from sklearn import datasets

    features, classes = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    return features.assign(first=classes == 0)


def table(name):
    return numeric_frame(name).to_csv(index=False)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {it.__name__: it for it in (pyfim, mlxtend, pysubgroup, default_bins, table)}
    answer = jobs[sys.argv[1]](**json.load(sys.stdin))
    # pysubgroup prints as it goes, so the answer takes the last line.
    print("\n" + json.dumps(answer))
