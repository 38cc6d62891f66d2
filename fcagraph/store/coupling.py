"""The attributes' couplings and their terms, from the concept tree in Neo4j."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fcagraph.core.names import unknown
from fcagraph.core.results import Results
from fcagraph.lattice.concept_tree import Decays, Explanation, Term, list_terms
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header
from fcagraph.store.snapshots import bound
from fcagraph.store.walk import LONGEST_PAGE, read_ranks, start_walk

_WORTH_SPLITTING = 20_000


def read_explanation(
    runner: Runner, attribute: str, decays: Decays, limit: int | None
) -> Explanation:
    """The query gives its terms in one row, so more than a page of them come from a walk."""
    ranks = read_ranks(runner)
    if attribute not in ranks:
        raise unknown("attribute", attribute, ranks)
    coupling, count, largest = runner.run(
        "tree/explain",
        attribute=attribute,
        leafDecay=decays[0],
        branchDecay=decays[1],
        limit=LONGEST_PAGE if limit is None else min(limit, LONGEST_PAGE),
    ).values()[0]
    if len(largest) in (count, limit):
        terms = [
            Term(node, leaf, tuple(tuple(sorted(it, key=ranks.__getitem__)) for it in path), *rest)
            for node, leaf, path, *rest in largest
        ]
    else:
        terms = list_terms(start_walk(runner, None), attribute, decays)[:limit]
    return Explanation(attribute, float(coupling), count, Results(terms, Term))


def read_couplings(
    connection: Connection, runner: Runner, header: Header, leaf_decay: float, branch_decay: float
) -> dict[str, float]:
    """A large tree is summed on two of the server's cores. The second session shares the
    first one's bookmarks, so both see the same revision."""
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
