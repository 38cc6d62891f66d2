"""Read-only py2neo models of the stored graph. It needs the `ogm` extra.

    graph = py2neo.Graph("bolt://localhost:7687", auth=("neo4j", password))
    animals = ConceptLattice.named(graph, "animals")
    [(lower.intent, lower.support) for lower in animals.top.lower]

A model holds its node as it was when read, and reads relationships each time they are asked for.
So two answers may come from different revisions. docs/graph-model.md tells how to read just one.
"""

from typing import TYPE_CHECKING, Any, NoReturn

from fcagraph.core.extras import require
from fcagraph.core.names import unknown
from fcagraph.errors import StoreError
from fcagraph.store.runner import Runner
from fcagraph.store.statements import analyst

if TYPE_CHECKING:

    class _Model:
        __node__: Any

        @classmethod
        def match(cls, graph: Any, primary_value: Any = None) -> Any: ...

        @classmethod
        def wrap(cls, node: Any) -> Any: ...

else:
    _Model = require("py2neo.ogm", "ogm").Model


def _refuse(*_: object, **__: object) -> NoReturn:
    raise StoreError(
        "These models are read-only, since a lattice must follow from its context. "
        "Edit it through fcagraph.connect() or the fcagraph command."
    )


def _stored(key: str) -> Any:
    return property(lambda self: self.__node__[key], _refuse)


def _related(kind: str, model: str, incoming: bool = False) -> Any:
    """A property that follows relationships. It gives a tuple, since py2neo's own can be edited."""

    def read(self: _Model) -> tuple[Any, ...]:
        node = self.__node__
        ends = (None, node) if incoming else (node, None)
        others = (it.nodes[not incoming] for it in node.graph.match(ends, kind))
        return tuple(_MODELS[model].wrap(it) for it in others if it.has_label(model))

    return property(read, _refuse)


def _one(related: Any) -> Any:
    return property(lambda self: next(iter(related.fget(self)), None), _refuse)


class _ReadOnly(_Model):
    # All of py2neo's writes go through these hooks.
    __db_create__ = __db_merge__ = __db_push__ = __db_delete__ = __db_separate__ = _refuse


class FormalConcept(_ReadOnly):
    """A concept. `objects` and `attributes` are those that it introduces."""

    lattice_key = _stored("latticeKey")
    id = _stored("id")
    intent = _stored("intent")
    support = _stored("support")
    tree_label = _stored("treeLabel")

    upper = _related("SUBCONCEPT_OF", "FormalConcept")
    lower = _related("SUBCONCEPT_OF", "FormalConcept", incoming=True)
    children = _related("TREE_CHILD", "FormalConcept")
    parent = _one(_related("TREE_CHILD", "FormalConcept", incoming=True))
    objects = _related("INSTANCE_OF", "FormalObject", incoming=True)
    attributes = _related("INTRODUCES", "FormalAttribute")


class FormalObject(_ReadOnly):
    """An object. Its own `concept` is None if that lies below an iceberg's threshold."""

    lattice_key = _stored("latticeKey")
    name = _stored("name")

    attributes = _related("HAS", "FormalAttribute")
    concept = _one(_related("INSTANCE_OF", "FormalConcept"))


class FormalAttribute(_ReadOnly):
    """An attribute. Its own `concept` is None if that lies below an iceberg's threshold."""

    lattice_key = _stored("latticeKey")
    name = _stored("name")
    support = _stored("support")
    rank = _stored("rank")
    hash = _stored("hash")

    objects = _related("HAS", "FormalObject", incoming=True)
    concept = _one(_related("INTRODUCES", "FormalConcept", incoming=True))


class ConceptLattice(_ReadOnly):
    """A lattice. `concepts`, `objects` and `attributes` give py2neo matches to filter."""

    __primarykey__ = "name"

    name = _stored("name")
    key = _stored("key")
    format = _stored("format")
    revision = _stored("revision")
    min_support = _stored("minSupport")
    object_count = _stored("objects")
    attribute_count = _stored("attributes")
    concept_count = _stored("concepts")
    link_count = _stored("links")

    top = _one(_related("TOP", "FormalConcept"))
    bottom = _one(_related("BOTTOM", "FormalConcept"))

    @classmethod
    def named(cls, graph: Any, name: str) -> "ConceptLattice":
        found: ConceptLattice | None = cls.match(graph, name).first()
        if found is None:
            raise unknown("lattice", name, (it.name for it in cls.match(graph)))
        return found

    def concepts(self) -> Any:
        return self._members(FormalConcept, "support")

    def objects(self) -> Any:
        return self._members(FormalObject, "name")

    def attributes(self) -> Any:
        return self._members(FormalAttribute, "name")

    def concept(self, id: str) -> FormalConcept | None:
        found: FormalConcept | None = self._members(FormalConcept, "id").where(id=id).first()
        return found

    def find(self, *attributes: str) -> FormalConcept | None:
        """Find the concept of these attributes.

        The result is None if one is unknown, or if the concept is below an iceberg's threshold.
        """
        found = analyst.find(Runner(self.__node__.graph.query), self.name, list(attributes), [])
        return None if found is None else self.concept(found.id)

    def _members(self, model: type[_Model], indexed: str) -> Any:
        # Each index covers two properties, and Neo4j uses it only if the query tests both. The key
        # gets a named parameter, because py2neo numbers those of each `where` from 1, and they
        # would clash.
        own = f"_.latticeKey = $latticeKey AND _.{indexed} IS NOT NULL", {"latticeKey": self.key}
        return model.match(self.__node__.graph).where(own)


_MODELS: dict[str, type[_Model]] = {
    model.__name__: model for model in (FormalConcept, FormalObject, FormalAttribute)
}
