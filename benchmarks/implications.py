"""The whole Duquenne-Guigues basis, beside caspailleur and odis-python.

    python benchmarks/implications.py [SET...] [--peers PYTHON] [--timeout SECONDS]

Each side starts from a context in memory. Our time includes spelling out every implication.
caspailleur 0.2.2 needs scikit-learn<1.6. Its basis can be larger, by implications that follow from
its others.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from common import SETS, best, dataset, print_table

from fcagraph import Context

PEERS = ("caspailleur", "odis-python")


def run_peer(python: str, peer: str, context: Context, timeout: float) -> tuple[float, int] | None:
    """The peer's seconds and basis size, or None if it does not finish."""
    command = [python, str(Path(__file__).with_name("implication_peers.py")), peer]
    rows = json.dumps(dict(context.rows()))
    try:
        output = subprocess.check_output(command, input=rows, text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return None
    taken, size = json.loads(output)
    return taken, size


def measure(name: str, python: str, timeout: float) -> list[object]:
    context = dataset(name)
    size = len(context.implications())
    ours = best(context.implications, 3)
    results = [run_peer(python, peer, context, timeout) for peer in PEERS]
    row: list[object] = [name, size, ours]
    for result in results:
        row += result or (f">{timeout:g}", "")
    finished = [result[0] for result in results if result]
    return [*row, min(finished) / ours if finished else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=("zoo", *SETS))
    parser.add_argument("--peers", default=sys.executable, help="a Python that has the peers")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each peer and set")
    options = parser.parse_args()
    theirs = [f"{peer}, {column}" for peer in PEERS for column in ("s", "size")]
    print_table(
        ["set", "implications", "fcagraph, s", *theirs, "times faster"],
        (measure(name, options.peers, options.timeout) for name in options.sets),
    )


if __name__ == "__main__":
    main()
