"""The explorer's pages. Each asks the lattice only for what it shows, and offers the Cypher too."""

from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fcagraph.analysis.columns import ColumnMap
from fcagraph.api.frozen import FrozenLattice
from fcagraph.api.stored import StoredLattice
from fcagraph.core.defaults import BRANCH_DECAY, LEAF_DECAY
from fcagraph.edits.history import Identity
from fcagraph.errors import InputError, UnknownNameError
from fcagraph.lattice.concept_tree import TreeNode
from fcagraph.queries.findings import Found, Match
from fcagraph.store import library

Value = TypeVar("Value")

# A list shows LIMIT entries at first. Its "more" link can raise that as far as MOST.
LIMIT, MOST = 30, 10_000
_SUGGESTIONS, _PAGE, _CHILDREN, _RANKED, _REMEMBERED = 10, 50, 100, 200, 500
SORTS = {"support": "objects", "size": "attributes", "stability": "stability"}


class Views:
    def __init__(self, lattice: StoredLattice | FrozenLattice) -> None:
        self._lattice = lattice
        # An intent cannot be computed from its id, so the intents of recently shown concepts are
        # remembered for the page that says that a concept is gone. They should survive an edit but
        # not a drop, so each is keyed by the lattice's history and the concept's id.
        self._seen, self._lock = OrderedDict[tuple[str, str], tuple[str, ...]](), Lock()
        self._columns = lru_cache(1)(lambda identity: lattice.column_map())
        self._couplings = lru_cache(8)(self._compute_coupling)

    def columns(self) -> ColumnMap:
        """What writes bounds as ranges. It is read once for each revision."""
        return self._columns(g.identity)

    def find(self) -> ResponseReturnValue:
        attributes, objects = _selection()
        found = self._lattice.find(attributes, objects, limit=_limit())
        queries = {"The concept": self._cypher("find", attributes=attributes, objects=objects)}
        if found.nearest and not objects:
            queries["The nearest"] = self._cypher("nearest", attributes=attributes, limit=_limit())
        return self._show(found, queries)

    def concept(self, id: str) -> ResponseReturnValue:
        try:
            return self._show(self._lattice.concept(id, limit=_limit()), {})
        except UnknownNameError:
            intent = self._seen.get((g.identity.history, id))
            return render_template("gone.html", id=id, intent=intent), 404

    def concepts(self) -> ResponseReturnValue:
        sort: Any = request.args.get("sort", "support")
        page = max(1, _argument("page", int, 1))
        offset = (page - 1) * _PAGE
        rows = self._lattice.concepts(sort, offset=offset, limit=_PAGE + 1)
        query = "concepts" if sort == "support" else "concepts_sorted"
        queries = {
            "The page": self._cypher(query, offset=offset, limit=_PAGE, sort=sort),
            "Stability": self._cypher("stability", ids=[it.id for it in rows[:_PAGE]]),
        }
        return render_template(
            "concepts.html",
            rows=rows[:_PAGE],
            more=len(rows) > _PAGE,
            page=page,
            sort=sort,
            sorts=SORTS,
            queries=queries,
        )

    def suggest(self) -> ResponseReturnValue:
        return self._matches("matches.html", _SUGGESTIONS)

    def search(self) -> ResponseReturnValue:
        """Go straight to the concept if the text leaves no doubt, as `flies, swims` does."""
        text = request.args.get("q", "").strip()
        whole = self._meant(text)
        meant = [whole] if whole or "," not in text else list(map(self._meant, text.split(",")))
        if all(meant):
            return redirect(_with(*filter(None, meant)))
        return self._matches("search.html", _limit())

    def tree(self) -> ResponseReturnValue:
        limit, opened = _limit(_CHILDREN), request.args.getlist("open")
        nodes = self._lattice.tree(request.args.get("root"), 1, limit + 1)
        children: dict[str, list[TreeNode]] = {it.id: nodes[1:] for it in nodes[:1]}
        pending = nodes[1:]
        while pending:
            if (node := pending.pop()).id in opened and node.degree:
                children[node.id] = self._lattice.tree(node.id, 1, limit + 1)[1:]
                pending += children[node.id]
        cypher = ""
        if isinstance(self._lattice, StoredLattice):
            cypher = self._lattice.query_text("tree/children", ids=list(children))
        return render_template(
            "tree.html",
            roots=nodes[:1],
            children=children,
            opened=list(children)[1:],
            limit=limit,
            most=MOST,
            queries={"The children of the open nodes": cypher},
        )

    def in_tree(self, id: str) -> ResponseReturnValue:
        """Redirect to the tree, unfolded down to this concept."""
        path = self._lattice.tree(id, 0)
        while path[-1].parent is not None:
            path += self._lattice.tree(path[-1].parent, 0)
        widest = max((it.degree for it in path[1:]), default=0)
        limit = widest if widest > _CHILDREN else None
        opened = [it.id for it in path[:-1]]
        return redirect(url_for("tree", open=opened, at=id, limit=limit, _anchor=f"node-{id}"))

    def coupling(self) -> ResponseReturnValue:
        leaf = _argument("leaf", float, LEAF_DECAY)
        branch = _argument("branch", float, BRANCH_DECAY)
        cypher = self._cypher("coupling", leafDecay=leaf, branchDecay=branch)
        return render_template(
            "coupling.html",
            ranking=list(self._couplings(g.identity, leaf, branch).items()),
            leaf=leaf,
            branch=branch,
            limit=_limit(_RANKED),
            most=MOST,
            queries={"Coupling": cypher},
        )

    def _cypher(self, name: str, /, **values: Any) -> str:
        """The text of a library query, with `:param` lines for the values that it takes."""
        query = library.query(name)
        values["name"] = self._lattice.name
        return query.script({key: it for key, it in values.items() if key in query.parameters})

    def _compute_coupling(self, revision: Identity, leaf: float, branch: float) -> dict[str, float]:
        """Coupling reads the whole tree, so it is cached. `revision` is only the cache's key."""
        return self._lattice.coupling(leaf, branch)

    def _show(self, found: Found, queries: dict[str, str]) -> str:
        with self._lock:
            for concept in (*found.upper, *found.lower, found):
                self._seen[g.identity.history, concept.id] = concept.intent
                self._seen.move_to_end((g.identity.history, concept.id))
            while len(self._seen) > _REMEMBERED:
                self._seen.popitem(last=False)
        limit = _limit()
        if not found.below_threshold:
            queries["Its neighbours"] = self._cypher("concept", id=found.id, limit=limit)
        queries["Its objects"] = self._cypher("extent", attributes=found.intent, limit=limit)
        attributes, objects = _selection()
        return render_template(
            "concept.html",
            concept=found,
            attributes=attributes,
            objects=objects,
            limit=limit,
            most=MOST,
            queries=queries,
        )

    def _meant(self, text: str) -> Match | None:
        """The one name that the text stands for: exactly, but for case, or as a part of it."""
        matches = self._lattice.search(text := text.strip(), 3)
        for candidates in (
            [it for it in matches if it.name == text],
            [it for it in matches if it.name.lower() == text.lower()],
            matches,
        ):
            if len(candidates) == 1:
                return candidates[0]
        return None

    def _matches(self, template: str, limit: int) -> str:
        text = request.args.get("q", "").strip()
        matches = self._lattice.search(text, limit + 1)
        return render_template(
            template,
            sought=text,
            matches=[(it, _with(it)) for it in matches[:limit]],
            more=len(matches) > limit,
            limit=limit,
            most=MOST,
            queries={"The search": self._cypher("search", text=text, limit=limit)},
        )


def _selection(*added: Match) -> tuple[list[str], list[str]]:
    """The attributes and the objects that the address asks for."""

    def names(kind: str) -> list[str]:
        more = [it.name for it in added if it.kind == kind]
        return list(dict.fromkeys(request.args.getlist(kind[0]) + more))

    return names("attribute"), names("object")


def _with(*added: Match) -> str:
    """The address of the current search, with these names added."""
    attributes, objects = _selection(*added)
    return url_for("find", a=attributes, o=objects)


def _limit(default: int = LIMIT) -> int:
    return min(max(1, _argument("limit", int, default)), MOST)


def _argument(name: str, kind: Callable[[str], Value], default: Value) -> Value:
    try:
        return kind(request.args[name]) if name in request.args else default
    except ValueError:
        raise InputError(f"{name} must be a number, not {request.args[name]!r}.") from None
