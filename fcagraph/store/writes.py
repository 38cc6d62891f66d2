"""Work out which nodes, relationships and properties an edit adds to the graph or removes."""

from typing import Any

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.edits.propose import Proposal
from fcagraph.kernel import NONE, Int64s
from fcagraph.lattice.arrays import id_texts
from fcagraph.lattice.definition import Definition
from fcagraph.store import nodes

CONCEPT, OBJECT, ATTRIBUTE = range(3)
Nodes = tuple[int, Int64s]
"""Some nodes of one kind, as that kind and a number for each node.

A concept that exists already is given by its id before the edit, and an object or an attribute by
its number before the edit. A node that the edit creates is given by `~n`, where n is its new id or
number. That is negative, so the two cannot be confused.
"""


def count_writes(proposal: Proposal) -> int:
    """Estimate how many nodes and relationships the commit would touch."""
    difference = proposal.entry.difference
    crosses = (*difference.added_crosses.values(), *difference.removed_crosses.values())
    objects = len(difference.added_objects) + len(difference.removed_objects)
    return sum(proposal.change.counts.values()) + sum(map(len, crosses)) + objects


def gone_names(proposal: Proposal) -> dict[str, list[str]]:
    """The ids of the concepts, and the names of the objects and attributes, that are deleted."""
    delta, difference = proposal.change.delta, proposal.entry.difference
    return {
        "concepts": id_texts(delta.before.concepts.ids[delta.removed]),
        "objects": difference.removed_objects,
        "attributes": difference.removed_attributes,
    }


def new_names(proposal: Proposal) -> dict[str, dict[str, str | None]]:
    """For each label, map each id or name that changes to the new one, or to None if it goes."""
    delta, difference = proposal.change.delta, proposal.entry.difference
    old = delta.before.concepts.ids[delta.old[delta.modified]]
    new = delta.after.concepts.ids[delta.modified]
    ids = id_texts(old[old != new]), id_texts(new[old != new])
    gone = {kind: dict.fromkeys(names) for kind, names in gone_names(proposal).items()}
    return {
        "FormalConcept": gone["concepts"] | dict(zip(*ids, strict=True)),
        "FormalObject": gone["objects"] | difference.renamed_objects,
        "FormalAttribute": gone["attributes"] | difference.renamed_attributes,
    }


class Writes:
    """The writes of one edit, worked out in memory. `ChangeWriter` sends them to Neo4j."""

    def __init__(self, proposal: Proposal) -> None:
        self._transition, self._delta = proposal.transition, proposal.change.delta
        self._before, self._after = proposal.transition.before, proposal.transition.after
        self._old_attributes = proposal.transition.old_attributes

    def gone(self) -> list[Nodes]:
        """The nodes to delete, by kind."""
        delta, difference = self._delta, self._transition.difference
        was, old = delta.before.concepts, self._before.context
        return [
            (CONCEPT, was.ids[delta.removed]),
            (OBJECT, np.array(old.number_objects(difference.removed_objects), np.int64)),
            (ATTRIBUTE, np.array(old.number_attributes(difference.removed_attributes), np.int64)),
        ]

    def step(self) -> int:
        """1 or -1 if the edit adds or removes one object that has a concept of its own, else 0."""
        delta, difference = self._delta, self._transition.difference
        rows = {*difference.added_crosses, *difference.removed_crosses}
        names = difference.added_objects + difference.removed_objects
        if len(names) != 1 or not rows.issubset(names) or difference.reuses_names:
            return 0
        arrays, step = (delta.after, 1) if difference.added_objects else (delta.before, -1)
        own_concept = arrays.object_concepts[arrays.definition.context.object_numbers[names[0]]]
        return 0 if own_concept == NONE else step

    def concepts(self, positions: Int64s) -> Nodes:
        """The concepts that are at these positions after the edit."""
        old, delta = self._delta.old[positions], self._delta
        was, now = delta.before.concepts, delta.after.concepts
        return CONCEPT, np.where(old == NONE, ~now.ids[positions], was.ids[old])

    def _objects(self, numbers: Int64s) -> Nodes:
        old = self._transition.old_objects[numbers]
        return OBJECT, np.where(old == NONE, ~numbers, old)

    def _attributes(self, numbers: Int64s) -> Nodes:
        old = self._old_attributes[numbers]
        return ATTRIBUTE, np.where(old == NONE, ~numbers, old)

    def lost(self, gone: list[Nodes]) -> list[tuple[Nodes, Nodes]]:
        """The starts and ends of the relationships to delete, except those of deleted nodes."""
        delta, transition = self._delta, self._transition
        before, ids = delta.before, delta.before.concepts.ids
        children = delta.old[delta.moved]
        children = children[before.concepts.parents[children] != NONE]
        objects, homes = _housed(transition.old_objects[delta.objects], before.object_concepts)
        attributes, introducers = _housed(
            self._old_attributes[delta.attributes], before.attribute_concepts
        )
        rows, columns = _cells(self._before.context, transition.difference.removed_crosses)
        pairs = [
            ((CONCEPT, ids[delta.old_links[0]]), (CONCEPT, ids[delta.old_links[1]])),
            ((CONCEPT, before.concepts.parents[children]), (CONCEPT, ids[children])),
            ((OBJECT, rows), (ATTRIBUTE, columns)),
            ((OBJECT, objects), (CONCEPT, ids[homes])),
            ((CONCEPT, ids[introducers]), (ATTRIBUTE, attributes)),
        ]
        doomed, lost = [set(which.tolist()) for _, which in gone], []
        for (kind, starts), (other, ends) in pairs:
            stay = [
                start not in doomed[kind] and end not in doomed[other]
                for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
            ]
            lost.append(((kind, starts[stay]), (other, ends[stay])))
        return lost

    def gained(self) -> dict[str, tuple[Nodes, Nodes]]:
        """The relationships to create, as starts and ends."""
        delta, after = self._delta, self._delta.after
        children = np.concatenate((delta.created, delta.moved))
        children = children[after.concepts.parents[children] != NONE]
        # A parent that is not in these arrays was not changed by the edit, so it keeps its id.
        parents = after.concepts.parents[children]
        found = after.by_id.find_all(parents)
        parents = np.where(found == NONE, parents, self.concepts(found)[1])
        objects, homes = _housed(delta.objects, after.object_concepts)
        attributes, introducers = _housed(delta.attributes, after.attribute_concepts)
        rows, columns = _cells(self._after.context, self._transition.difference.added_crosses)
        return {
            "subconcept_of": (
                self.concepts(delta.new_links[0]),
                self.concepts(delta.new_links[1]),
            ),
            "tree_child": ((CONCEPT, parents), self.concepts(children)),
            "has": (self._objects(rows), self._attributes(columns)),
            "instance_of": (self._objects(objects), self.concepts(homes)),
            "introduces": (self.concepts(introducers), self._attributes(attributes)),
        }

    def updates(self) -> list[tuple[Nodes, list[dict[str, Any]]]]:
        """The new properties of the nodes that stay, except for the concepts' supports."""
        delta, before, after = self._delta, self._before, self._after
        ids = delta.after.concepts.ids
        rewritten = delta.modified[self.concepts(delta.modified)[1] != ids[delta.modified]]
        intents = zip(
            id_texts(ids[rewritten]), nodes.intents_of(delta.after, rewritten), strict=True
        )
        labels = nodes.labels_of(delta.after, delta.relabelled)
        renamed = self._transition.difference.renamed_objects

        def facts(definition: Definition, numbers: Int64s) -> Int64s:
            columns = definition.context.supports, definition.ranks, definition.hashes
            return np.column_stack([column[numbers] for column in columns])

        kept = np.flatnonzero(self._old_attributes != NONE)
        changed = kept[
            (facts(after, kept) != facts(before, self._old_attributes[kept])).any(axis=1)
        ]
        attributes = [
            {"name": after.context.attributes[number], "support": support, "rank": rank, "hash": id}
            for number, (support, rank, id) in zip(
                changed, facts(after, changed).tolist(), strict=True
            )
        ]
        return [
            (self.concepts(rewritten), [{"id": id, "intent": names} for id, names in intents]),
            (self.concepts(delta.relabelled), [{"treeLabel": label} for label in labels]),
            (
                (OBJECT, np.array(before.context.number_objects(renamed), np.int64)),
                [{"name": name} for name in renamed.values()],
            ),
            (self._attributes(changed), attributes),
        ]


def _housed(members: Int64s, concepts: Int64s) -> tuple[Int64s, Int64s]:
    """Keep the objects or attributes that exist and have a concept, and give its position too."""
    members = members[members != NONE]
    members = members[concepts[members] != NONE]
    return members, concepts[members]


def _cells(context: CrossTable, crosses: dict[str, list[str]]) -> tuple[Int64s, Int64s]:
    rows = np.repeat(context.number_objects(crosses), [len(row) for row in crosses.values()])
    columns = [context.attribute_numbers[name] for row in crosses.values() for name in row]
    return rows.astype(np.int64), np.array(columns, np.int64)
