"""The coupling query, on two of the server's cores where that pays."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header
from fcagraph.store.reading import bound

_WORTH_SPLITTING = 20_000


def read_couplings(
    connection: Connection, runner: Runner, header: Header, leaf_decay: float, branch_decay: float
) -> dict[str, float]:
    """The second session shares the first one's bookmarks, so both see the same revision."""
    parts = 2 if header.info.concepts >= _WORTH_SPLITTING else 1
    parameters = {"leafDecay": leaf_decay, "branchDecay": branch_decay, "parts": parts}

    def read(on: Runner, part: int) -> dict[str, Any]:
        return dict(bound(on, header).run("tree/coupling", part=part, **parameters).values())

    if parts == 1:
        return read(runner, 0)
    pool = ThreadPoolExecutor(1)
    second = pool.submit(connection.read, lambda other: read(other, 1))
    pool.shutdown(wait=False)
    sums = Counter(read(runner, 0))
    sums.update(second.result())
    return dict(sums)
