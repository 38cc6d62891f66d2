"""Data, timing and tables for the benchmarks."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fcagraph import Context, Store, connect
from fcagraph.server import Server

DATA = Path(os.environ.get("FCAGRAPH_BENCH_DATA", Path(__file__).parents[2] / "shared/data/bench"))
SETS = ("car", "tictactoe", "votes", "nursery", "msweb", "mushroom", "groceries")


def dataset(name: str) -> Context:
    return Context.read(DATA / f"{name}.dat")


@contextmanager
def scratch_store() -> Iterator[Store]:
    """A new managed server with default settings. Commands run meanwhile use it too."""
    with tempfile.TemporaryDirectory() as home:
        for variable in [name for name in os.environ if name.startswith("NEO4J_")]:
            del os.environ[variable]
        os.environ["FCAGRAPH_HOME"] = home
        try:
            with connect() as store:
                yield store
        finally:
            Server(Path(home)).stop()


def command(*arguments: object) -> None:
    """Run the command line as a new process."""
    words = [sys.executable, "-m", "fcagraph", *map(str, arguments)]
    subprocess.run(words, check=True, capture_output=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object], runs: int = 5) -> float:
    return min(seconds(work) for _ in range(runs))


def geometric_mean(ratios: Sequence[float]) -> float:
    return math.prod(ratios) ** (1 / len(ratios))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)
    print()
