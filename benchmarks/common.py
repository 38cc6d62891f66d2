"""Data, timing and tables for the benchmarks."""

import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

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
    python("-m", "fcagraph", *arguments)


def python(*arguments: object) -> None:
    words = [sys.executable, *map(str, arguments)]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)


def measured(work: Callable[[], object], child: bool = False) -> tuple[float, int]:
    """Seconds, and the peak memory in MB of this process or of the Python that `work` starts."""
    peak, done, me = 0, threading.Event(), psutil.Process()

    def watch() -> None:
        nonlocal peak
        watched = None if child else me
        while not done.is_set():
            with suppress(psutil.Error, StopIteration):
                watched = watched or next(it for it in me.children() if "java" not in it.name())
                peak = max(peak, watched.memory_info().rss)
            done.wait(0.01)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return seconds(work), peak >> 20
    finally:
        done.set()
        watcher.join()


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
