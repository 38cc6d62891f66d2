"""Questions answered from the store, by the queries in cypher/analyst/."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any, NoReturn

from fcagraph.analysis.implies import Counterexample, Verdict
from fcagraph.analysis.similar import Similar
from fcagraph.core.names import unknown
from fcagraph.errors import DamagedError
from fcagraph.lattice.concept_tree import Couplings, Decays, Explanation, Walk, strongest_first
from fcagraph.queries.findings import Listed, Match, NearMiss, Rule
from fcagraph.queries.view import Members, Place, Selection, Surroundings, no_concept
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.coupling import read_couplings, read_explanation
from fcagraph.store.header import Header
from fcagraph.store.walk import LONGEST_PAGE, read_ranks, start_walk

# Neo4j adds offsets to limits, and takes no integer of more than 64 bits.
_MOST = 1_000_000_000


class TooLongError(Exception):
    """The answer is too long to ask of Neo4j. The lattice in memory gives the same one."""


class CypherView:
    """The `View` of the revision that a runner reads."""

    def __init__(self, connection: Connection, runner: Runner, header: Header) -> None:
        self.info, self._header = header.info, header
        self._connection, self._runner = connection, runner

    def find(self, attributes: list[str], objects: list[str]) -> Place:
        rows = self._rows("find", attributes=attributes, objects=objects)
        return _place(*rows[0]) if rows else self._refuse(attributes, objects)

    def concept(self, id: str, limit: int | None) -> Surroundings:
        if rows := self._rows("concept", id=id, limit=limit):
            return Surroundings(*rows[0])
        raise no_concept(id, self.info)

    def extent(self, intent: Sequence[str], limit: int | None) -> Members:
        rows = self._rows("extent", attributes=list(intent), limit=limit)
        support, objects, own, count, attributes = rows[0] if rows else self._refuse(intent)
        return Members(
            support, _names(objects)[:limit], _names(own)[:limit], count, _names(attributes)
        )

    def nearest(self, attributes: list[str], limit: int | None) -> list[NearMiss]:
        rows = self._rows("nearest", attributes=attributes, limit=limit)
        misses = (NearMiss(_names(kept), _names(dropped), count) for kept, dropped, count in rows)
        return sorted(misses, key=lambda it: (-len(it.kept), -it.support, it.kept))

    def join(self, ids: list[str]) -> Place:
        return self._combine("join", ids)

    def meet(self, ids: list[str]) -> Place:
        return self._combine("meet", ids)

    def concepts(self, selection: Selection) -> list[Listed]:
        self._check("attribute", selection.attributes)
        if self._is_long(selection):
            raise TooLongError
        if selection.sort == "stability" and selection.limit and not selection.reverse:
            # Δ is at most the support, so the largest concepts tell how small a winner can be.
            end = selection.offset + selection.limit
            sample = self._page(replace(selection, sort="support", offset=0, limit=4 * end))
            deltas = sorted((it.delta for it in sample), reverse=True)
            floor = deltas[end - 1] if end <= len(deltas) else 0
            selection = replace(selection, min_support=max(selection.min_support, floor))
        return self._page(selection)

    def rules(self, min_support: int, min_confidence: float, limit: int | None) -> list[Rule]:
        # Counting the rules costs as much as finding them, so their concepts stand in for them.
        lower_ends = Selection("support", False, [], None, min_support, None, 0, None, 0, limit)
        if self._is_long(lower_ends):
            raise TooLongError
        rows = self._rows(
            "rules", minSupport=min_support, minConfidence=min_confidence, limit=limit
        )
        return [Rule(tuple(premise), tuple(rest), *numbers) for premise, rest, *numbers in rows]

    def implies(self, premise: list[str], conclusion: list[str], limit: int | None) -> Verdict:
        rows = self._rows("implies", premise=premise, conclusion=conclusion)
        holds, support, lacking = rows[0] if rows else self._refuse(premise + conclusion)
        missing: dict[str, tuple[str, ...]] = {}
        for it in sorted(lacking, key=itemgetter("missing")):
            own = (it["missing"],)
            missing |= {name: missing.get(name, ()) + own for name in it["objects"]}
        count, listed = len(missing), _names(missing)[:limit]
        return Verdict(
            tuple(sorted(premise)),
            tuple(sorted(conclusion)),
            holds,
            support,
            (support - count) / support if support else 1.0,
            count,
            tuple(map(Counterexample, listed, map(missing.__getitem__, listed))),
        )

    def similar(self, name: str, limit: int | None) -> list[Similar]:
        rows = self._rows("similar", object=name, limit=limit)
        if not rows:
            self._check("object", [name])
        return [Similar(other, score, *map(_names, parts)) for other, score, *parts in rows]

    def search(self, text: str, limit: int | None) -> list[Match]:
        return [Match(*row) for row in self._rows("search", text=text, limit=limit)]

    def walk(self, root: str | None) -> Walk:
        return start_walk(self._runner, root)

    def coupling(self, decays: Decays) -> Couplings:
        sums = read_couplings(self._connection, self._runner, self._header, *decays)
        return strongest_first(sums, read_ranks(self._runner))

    def explain(self, attribute: str, decays: Decays, limit: int | None) -> Explanation:
        return read_explanation(self._runner, attribute, decays, limit)

    def _rows(self, query: str, /, **parameters: Any) -> list[Any]:
        for count in ("limit", "offset", "minSize", "maxSize"):
            if parameters.get(count) is not None:
                parameters[count] = min(int(parameters[count]), _MOST)
        return list(self._runner.run(f"analyst/{query}", **parameters))

    def _combine(self, query: str, ids: list[str]) -> Place:
        rows = self._rows(query, ids=ids)
        for id in () if rows else ids:
            self.concept(id, 0)
        return _place(*rows[0]) if rows else self._refuse([])

    def _is_long(self, selection: Selection) -> bool:
        """Whether it may list more than a page. The index of supports tells that quickly."""
        info = self.info
        most = info.objects + info.attributes if selection.introducing else info.concepts
        if min(most, most if selection.limit is None else selection.limit) <= LONGEST_PAGE:
            return False
        by_support = replace(selection, sort="support", reverse=False, introducing=None)
        return bool(self._page(replace(by_support, offset=LONGEST_PAGE, limit=1)))

    def _page(self, selection: Selection) -> list[Listed]:
        indexed = selection.sort == "support" and not (selection.reverse or selection.introducing)
        rows = self._rows(
            "concepts" if indexed else "concepts_sorted",
            sort=selection.sort,
            reverse=bool(selection.reverse),
            introducing=selection.introducing,
            attributes=selection.attributes,
            minSupport=selection.min_support,
            maxSupport=selection.max_support,
            minSize=selection.min_size,
            maxSize=selection.max_size,
            offset=selection.offset,
            limit=selection.limit,
        )
        details = self._rows("stability", ids=[id for id, _, _ in rows])
        return [
            Listed(id, tuple(intent), support, delta, exact, _names(objects), _names(attributes))
            for (id, intent, support), (_, delta, exact, objects, attributes) in zip(
                rows, details, strict=True
            )
        ]

    def _check(self, kind: str, names: Sequence[str]) -> None:
        known = set(self._rows("names", kind=kind)[0][0]) if names else set()
        for name in names:
            if name not in known:
                raise unknown(kind, name, known)

    def _refuse(self, attributes: Sequence[str], objects: Sequence[str] = ()) -> NoReturn:
        """Say why a query gave no row."""
        self._check("attribute", attributes)
        self._check("object", objects)
        raise DamagedError


def _place(id: str, intent: list[str], support: int | None) -> Place:
    return Place(id, _names(intent), support)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    """Neo4j may order text by UTF-16 units, which is not by code point once emoji come in."""
    return tuple(sorted(names))
