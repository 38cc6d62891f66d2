"""The definitions, written naively with sets, and seeded contexts to try them on."""

import random
from dataclasses import dataclass

from fcagraph import Context
from fcagraph.core.ids import concept_id

PAPER = {"1": "bce", "2": "abde", "3": "ae", "4": "abd"}


def paper_context():
    return Context({name: list(row) for name, row in PAPER.items()}, list("abcde"))


def random_context(seed, objects=None, attributes=None):
    """Small, with some empty, full and repeated rows and columns."""
    rng = random.Random(seed)
    objects = rng.choice([0, 1, 2, 3, 5, 8, 12, 20]) if objects is None else objects
    attributes = rng.choice([0, 1, 2, 4, 6, 9]) if attributes is None else attributes
    density = rng.choice([0.15, 0.4, 0.7]) if min(objects, attributes) < 12 else 0.08
    table = [[rng.random() < density for _ in range(attributes)] for _ in range(objects)]
    for _ in range(2):
        for line in range(len(table)):
            if rng.random() < 0.12:
                width = len(table[0])
                table[line] = rng.choice(
                    [[True] * width, [False] * width, *rng.choices(table, k=3)]
                )
        table = list(zip(*table, strict=True)) if objects and attributes else table
    names = [f"m{number}" for number in range(attributes)]
    rng.shuffle(names)
    rows = {
        f"g{g}": [a for a, x in zip(names, row, strict=True) if x] for g, row in enumerate(table)
    }
    return Context(rows, names)


@dataclass
class Picture:
    """Everything about a lattice, by concept id."""

    concepts: dict  # id -> (intent, support)
    links: set  # (lower, upper)
    tree: dict  # id -> (parent, label)
    object_concepts: dict
    attribute_concepts: dict
    top: str
    bottom: str | None
    order: tuple


class Reference:
    def __init__(self, context, min_support=0, pinned=None):
        self.rows = {name: frozenset(row) for name, row in context.rows()}
        self.attributes = frozenset(context.attributes)
        intents = {self.attributes}
        for row in self.rows.values():
            intents |= {intent & row for intent in intents}
        self.top = self.closure(())
        self.extents = {
            intent: extent
            for intent in intents
            if len(extent := self.extent(intent)) >= min_support or intent == self.top
        }
        self.uppers = {}
        for intent in self.extents:
            above = [other for other in self.extents if other < intent]
            self.uppers[intent] = [u for u in above if not any(u < other for other in above)]
        by_support = sorted(self.attributes, key=lambda a: (len(self.extent([a])), a), reverse=True)
        self.order = tuple(by_support if pinned is None else pinned)
        self.parents = {
            intent: max(
                self.uppers[intent], key=lambda u: [a in u for a in self.order], default=None
            )
            for intent, extent in self.extents.items()
            if extent
        }

    @classmethod
    def of(cls, lattice):
        definition = lattice.definition
        return cls(definition.context, definition.min_support, definition.pinned)

    def extent(self, attributes):
        return frozenset(name for name, row in self.rows.items() if row.issuperset(attributes))

    def closure(self, attributes):
        return self.attributes.intersection(*(self.rows[g] for g in self.extent(attributes)))

    def label(self, node):
        return tuple(a for a in self.order if a in node - (self.parents[node] or frozenset()))

    def paths(self):
        """Each root-to-leaf path, as intents."""
        paths = []
        for leaf in self.parents.keys() - self.parents.values():
            path = [leaf]
            while self.parents[path[0]] is not None:
                path.insert(0, self.parents[path[0]])
            paths.append(path)
        return paths

    def coupling(self, leaf_decay=0.75, branch_decay=0.85):
        totals = dict.fromkeys(self.attributes, 0.0)
        for path in self.paths():
            for depth, node in enumerate(path):
                psi = len(self.extents[node]) / len(self.extents[path[1]]) if depth else 1
                for attribute in self.label(node):
                    decay = leaf_decay if node == path[-1] else branch_decay
                    totals[attribute] += psi * decay**depth
        return totals

    def picture(self):
        ids = {intent: concept_id(intent) for intent in self.extents}
        introducers = {a: self.closure([a]) for a in self.attributes}
        return Picture(
            {ids[i]: (tuple(sorted(i)), len(extent)) for i, extent in self.extents.items()},
            {(ids[i], ids[upper]) for i, uppers in self.uppers.items() for upper in uppers},
            {ids[i]: (ids.get(p), tuple(sorted(self.label(i)))) for i, p in self.parents.items()},
            {name: ids[row] for name, row in self.rows.items() if row in ids},
            {name: ids[intent] for name, intent in introducers.items() if intent in ids},
            ids[self.top],
            ids.get(self.attributes),
            self.order,
        )


def memory_picture(lattice):
    table, context = lattice.arrays(), lattice.context
    ids = [str(id) for id in table.concepts.ids]
    picture = Picture(
        {concept.id: (concept.intent, concept.support) for concept in lattice},
        {(link.lower, link.upper) for link in lattice.links()},
        {node.id: (node.parent, tuple(sorted(node.label))) for node in lattice.tree()},
        {g: ids[c] for g, c in zip(context.objects, table.object_concepts, strict=True) if c >= 0},
        {
            name: ids[at]
            for name, at in zip(context.attributes, table.attribute_concepts, strict=True)
            if at >= 0
        },
        lattice.definition.top_id,
        lattice.definition.bottom_id,
        lattice.attribute_order,
    )
    assert (len(lattice), lattice.link_count) == (len(picture.concepts), len(picture.links))
    assert lattice.link_count == len(table.concepts.lower)
    return picture


def contranominal(size):
    names = [f"m{number}" for number in range(size)]
    return Context({f"g{name}": set(names) - {name} for name in names})
