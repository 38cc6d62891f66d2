"""Rules for a target beside pyfim and mlxtend, and the best ten by leverage beside pysubgroup.

    python benchmarks/rules.py [SET...] --peers PYTHON

PYTHON has the group `subgroup-peer`. Each side starts from a table in memory. Our time includes the
p-values and a Python object for each rule. The run stops if a peer's answer disagrees with ours.
"""

import argparse
import io
import json
import math
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from typing import Any

from common import DATA, best, geometric_mean, print_table

from fcagraph import Context

# Each set's target and least support. The last two are scikit-learn's.
SETS = {
    "mushroom": ("class=p", 0.01),
    "votes": ("Class=republican", 0.01),
    "groceries": ("whole milk", 0.001),
    "breast_cancer": ("first", 0.01),
    "wine": ("first", 0.01),
}
NUMERIC = ("breast_cancer", "wine")
CONFIDENCE, LONGEST = 0.6, 3


def ask(python: str, job: str, **arguments: object) -> Any:
    command = [python, str(Path(__file__).with_name("rule_peers.py")), job]
    output = subprocess.check_output(command, input=json.dumps(arguments), text=True)
    return json.loads(output.splitlines()[-1])


def numeric(name: str, scale: str) -> Context:
    text = io.StringIO(ask(sys.executable, "table", name=name))
    return Context.read(text, as_="table", id_column="none", scale={"*": scale})


def named_set(name: str) -> Context:
    items = (DATA / f"{name}.items").read_text().splitlines()
    lines = (DATA / f"{name}.dat").read_text().splitlines()
    return Context({str(n): [items[int(it)] for it in row.split()] for n, row in enumerate(lines)})


def improving(rules: list[Any], base: float) -> set[tuple[str, ...]]:
    """The premises among a peer's rules that are surer than all their parts."""
    sure = {tuple(premise): hits / objects for premise, hits, objects in rules} | {(): base}
    return {
        premise
        for premise, confidence in sure.items()
        for parts in [[it for n in range(len(premise)) for it in combinations(premise, n)]]
        if parts and all(sure.get(it, 0) < confidence for it in parts)
    }


def compare_rules(name: str, context: Context) -> list[Any]:
    target, share = SETS[name]
    rows = [row for _, row in context.rows()]
    support, base = math.ceil(share * len(rows)), len(context.extent(target)) / len(rows)
    bounds = {"min_support": support, "min_confidence": CONFIDENCE, "max_premise": LONGEST}
    premises = {it.premise for it in context.rules(target, **bounds)}
    ours, theirs = best(lambda: context.rules(target, **bounds)), []
    job = {"rows": rows, "target": target, "support": support, "confidence": CONFIDENCE}
    for peer in ("pyfim", "mlxtend"):
        taken, found = ask(sys.executable, peer, **job, longest=LONGEST)
        assert improving(found, base) == premises, f"{peer} disagrees on {name}."
        theirs += [1000 * taken, taken / ours]
    return [name, len(premises), len(found), 1000 * ours, *theirs]


def compare_subgroups(python: str, name: str, context: Context) -> list[Any]:
    target, rows = SETS[name][0], [row for _, row in context.rows()]

    def search() -> Any:
        return context.rules(target, max_premise=LONGEST, sort="leverage", limit=10)

    rules, ours = search(), best(search)
    taken, found = ask(python, "pysubgroup", rows=rows, target=target, longest=LONGEST)
    assert math.isclose(rules[0].leverage, found[0][1]), f"pysubgroup disagrees on {name}."

    def confidence(premise: tuple[str, ...]) -> float:
        return context.implies(premise, target, limit=0).confidence

    # Its ten may have needless attributes. Those that have none must be our first ones.
    lean = [
        quality
        for premise, quality in found
        for parts in [[it for n in range(len(premise)) for it in combinations(premise, n)]]
        if parts and confidence(premise) > max(map(confidence, parts))
    ]
    assert all(map(math.isclose, lean, (it.leverage for it in rules))), name
    return [
        name,
        rules[0].leverage,
        found[0][1],
        len(lean),
        1000 * ours,
        1000 * taken,
        taken / ours,
    ]


def compare_ranges(python: str, name: str) -> list[Any]:
    context = numeric(name, "interordinal:quintiles")

    def search() -> Any:
        return context.rules("first", max_premise=LONGEST, sort="leverage", limit=10)

    taken, found = ask(python, "default_bins", name=name, target="first", longest=LONGEST)
    ours, theirs = [it.leverage for it in search()], [quality for _, quality in found]
    return [name, ours[0], theirs[0], ours[-1], theirs[-1], 1000 * best(search), 1000 * taken]


def print_with_means(header: list[str], rows: list[list[Any]]) -> None:
    means = [
        geometric_mean([row[at] for row in rows]) if title == "times as fast" else ""
        for at, title in enumerate(header)
    ]
    print_table(header, [*rows, ["geometric mean", *means[1:]]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--peers", default=sys.executable, help="a Python that has pysubgroup")
    options = parser.parse_args()
    python, ratio = options.peers, "times as fast"
    contexts = {
        name: numeric(name, "bins:5") if name in NUMERIC else named_set(name)
        for name in options.sets
    }
    print_with_means(
        ["set", "rules", "the peers' rules", "ms", "pyfim, ms", ratio, "mlxtend, ms", ratio],
        [compare_rules(*it) for it in contexts.items()],
    )
    print_with_means(
        ["set", "best", "its best", "its lean ones", "ms", "pysubgroup, ms", ratio],
        [compare_subgroups(python, *it) for it in contexts.items()],
    )
    print_table(
        ["set", "best", "its best", "tenth", "its tenth", "ms", "pysubgroup, ms"],
        (compare_ranges(python, name) for name in options.sets if name in NUMERIC),
    )


if __name__ == "__main__":
    main()
