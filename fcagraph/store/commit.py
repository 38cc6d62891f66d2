"""Write an edit's change, and nothing else, inside one transaction."""

from typing import Any

import numpy as np

from fcagraph.blueprint import Blueprint
from fcagraph.context import Context
from fcagraph.edits.propose import Proposal
from fcagraph.kernel.compiled import Int64s
from fcagraph.kernel.diagram import NONE
from fcagraph.kernel.index import find_all
from fcagraph.store import leases, nodes
from fcagraph.store.connection import Runner
from fcagraph.store.header import Header
from fcagraph.table import id_texts

CONCEPT, OBJECT, ATTRIBUTE = range(3)
Nodes = tuple[int, Int64s]
"""Nodes of one kind. Concepts go by their old ids, objects and attributes by their old numbers.
Those that the edit creates go by the complement of their new id or number, which is negative."""


def count_writes(proposal: Proposal) -> int:
    """About how many nodes and relationships the commit would touch."""
    difference = proposal.entry.difference
    crosses = (*difference.added_crosses.values(), *difference.removed_crosses.values())
    return sum(proposal.change.counts.values()) + sum(map(len, crosses))


class ChangeWriter:
    def __init__(self, runner: Runner, header: Header, proposal: Proposal) -> None:
        self._runner, self._header = runner, header
        self._transition, self._delta = proposal.transition, proposal.change.delta
        self._before, self._after = proposal.transition.before, proposal.transition.after
        self._old_attributes = proposal.transition.old_attributes
        self._numbers: list[dict[int, int]] = [{}, {}, {}]

    def write(self, yes: bool) -> None:
        runner, delta, difference = self._runner, self._delta, self._transition.difference
        was, old = delta.before.concepts, self._before.context
        gone: list[Nodes] = [
            (CONCEPT, was.ids[delta.removed]),
            (OBJECT, np.array(old.number_objects(difference.removed_objects), np.int64)),
            (ATTRIBUTE, np.array(old.number_attributes(difference.removed_attributes), np.int64)),
        ]
        lost, gained, updates = self._lost(gone), self._gained(), self._updates()
        ends = [end for pair in (*lost, *gained.values()) for end in pair]
        self._locate([*gone, *ends, *(which for which, _ in updates)])

        step = self._step()
        if step == -1:
            self._write_supports(step, difference.removed_objects, gone[CONCEPT])
        if doomed := self._flat(gone):
            if not yes:
                leases.refuse_if_attached(leases.count_attached(runner, doomed), "This edit")
            runner.counters("store/delete_nodes", nodes=doomed)
        if starts := self._flat([start for start, _ in lost]):
            ends_lost = self._flat([end for _, end in lost])
            counters = runner.counters("store/disconnect", starts=starts, ends=ends_lost)
            nodes.expect(counters.relationships_deleted, len(starts))
        if updated := self._flat([which for which, _ in updates]):
            properties = [values for _, rows in updates for values in rows]
            runner.counters("store/update_nodes", nodes=updated, properties=properties)
        self._create()
        nodes.connect(
            runner, {kind: (self._find(a), self._find(b)) for kind, (a, b) in gained.items()}
        )
        if step != -1:
            self._write_supports(step, difference.added_objects, self._concepts(delta.created))
        after = self._after
        if (self._before.top_id, self._before.bottom_id) != (after.top_id, after.bottom_id):
            ends_now = {"top": after.top_id, "bottom": after.bottom_id}
            runner.counters("store/write_ends", oldKey=self._header.key, **ends_now)

    def _step(self) -> int:
        """1 or -1 if the edit adds or removes one object that has a concept of its own, else 0."""
        delta, difference = self._delta, self._transition.difference
        rows = {*difference.added_crosses, *difference.removed_crosses}
        names = difference.added_objects + difference.removed_objects
        if len(names) != 1 or not rows.issubset(names):
            return 0
        table, step = (delta.after, 1) if difference.added_objects else (delta.before, -1)
        own_concept = table.object_concepts[table.blueprint.context.object_numbers[names[0]]]
        return 0 if own_concept == NONE else step

    def _write_supports(self, step: int, objects: list[str], skipped: Nodes) -> None:
        """This is most of what an object edit writes."""
        delta, now = self._delta, self._delta.after.concepts
        old_supports = delta.before.concepts.supports[delta.old[delta.modified]]
        resized = delta.modified[old_supports != now.supports[delta.modified]]
        if not len(resized):
            return
        if step:
            walk = {"object": objects[0], "step": step, "skipped": self._flat([skipped])}
            counters = self._runner.counters("store/shift_supports", **walk)
        else:
            ids, supports = id_texts(now.ids[resized]), now.supports[resized].tolist()
            counters = self._runner.counters("store/update_supports", ids=ids, supports=supports)
        nodes.expect(counters.properties_set, len(resized))

    def _concepts(self, positions: Int64s) -> Nodes:
        """Concepts by their positions afterwards."""
        old, delta = self._delta.old[positions], self._delta
        was, now = delta.before.concepts, delta.after.concepts
        return CONCEPT, np.where(old == NONE, ~now.ids[positions], was.ids[old])

    def _objects(self, numbers: Int64s) -> Nodes:
        old = self._transition.old_objects[numbers]
        return OBJECT, np.where(old == NONE, ~numbers, old)

    def _attributes(self, numbers: Int64s) -> Nodes:
        old = self._old_attributes[numbers]
        return ATTRIBUTE, np.where(old == NONE, ~numbers, old)

    def _lost(self, gone: list[Nodes]) -> list[tuple[Nodes, Nodes]]:
        """The relationships to delete, as starts and ends, but for those that go with a node."""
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

    def _gained(self) -> dict[str, tuple[Nodes, Nodes]]:
        """The relationships to create, as starts and ends."""
        delta, after = self._delta, self._delta.after
        children = np.concatenate((delta.created, delta.moved))
        children = children[after.concepts.parents[children] != NONE]
        # A parent that is not in the table has not changed.
        parents = after.concepts.parents[children]
        found = find_all(after.by_id, parents)
        parents = np.where(found == NONE, parents, self._concepts(found)[1])
        objects, homes = _housed(delta.objects, after.object_concepts)
        attributes, introducers = _housed(delta.attributes, after.attribute_concepts)
        rows, columns = _cells(self._after.context, self._transition.difference.added_crosses)
        return {
            "subconceptOf": (
                self._concepts(delta.new_links[0]),
                self._concepts(delta.new_links[1]),
            ),
            "treeChild": ((CONCEPT, parents), self._concepts(children)),
            "has": (self._objects(rows), self._attributes(columns)),
            "instanceOf": (self._objects(objects), self._concepts(homes)),
            "introduces": (self._concepts(introducers), self._attributes(attributes)),
        }

    def _updates(self) -> list[tuple[Nodes, list[dict[str, Any]]]]:
        """New properties for nodes that stay, but for the concepts' supports."""
        delta, before, after = self._delta, self._before, self._after
        ids = delta.after.concepts.ids
        rewritten = delta.modified[self._concepts(delta.modified)[1] != ids[delta.modified]]
        intents = zip(
            id_texts(ids[rewritten]), nodes.intents_of(delta.after, rewritten), strict=True
        )
        labels = nodes.labels_of(delta.after, delta.relabelled)
        renamed = self._transition.difference.renamed_objects

        def facts(blueprint: Blueprint, numbers: Int64s) -> Int64s:
            columns = blueprint.context.supports, blueprint.ranks, blueprint.hashes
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
            (self._concepts(rewritten), [{"id": id, "intent": names} for id, names in intents]),
            (self._concepts(delta.relabelled), [{"treeLabel": label} for label in labels]),
            (
                (OBJECT, np.array(before.context.number_objects(renamed), np.int64)),
                [{"name": name} for name in renamed.values()],
            ),
            (self._attributes(changed), attributes),
        ]

    def _locate(self, wanted: list[Nodes]) -> None:
        """Ask Neo4j for its numbers of the nodes that are there already."""
        old = self._before.context
        keys = [
            sorted(
                {key for of, which in wanted if of == kind for key in which.tolist() if key >= 0}
            )
            for kind in (CONCEPT, OBJECT, ATTRIBUTE)
        ]
        found = self._runner.run(
            "store/locate",
            concepts=list(map(str, keys[CONCEPT])),
            objects=[old.objects[number] for number in keys[OBJECT]],
            attributes=[old.attributes[number] for number in keys[ATTRIBUTE]],
        ).values()[0]
        nodes.expect(list(map(len, found)), list(map(len, keys)))
        self._numbers = [dict(zip(*pair, strict=True)) for pair in zip(keys, found, strict=True)]

    def _create(self) -> None:
        runner, after, first = self._runner, self._after, self._header.next_position

        def note(kind: int, keys: Int64s, created: list[int]) -> None:
            self._numbers[kind].update(zip((~keys).tolist(), created, strict=True))

        table, created = self._delta.after, self._delta.created
        if len(created):
            note(
                CONCEPT, table.concepts.ids[created], nodes.create_concepts(runner, table, created)
            )
        if len(new := np.flatnonzero(self._transition.old_objects == NONE)):
            note(OBJECT, new, nodes.create_objects(runner, after, new, first))
        if len(new := np.flatnonzero(self._old_attributes == NONE)):
            note(ATTRIBUTE, new, nodes.create_attributes(runner, after, new, first))

    def _find(self, which: Nodes) -> Int64s:
        return np.array(self._flat([which]), np.int64)

    def _flat(self, groups: list[Nodes]) -> list[int]:
        return [self._numbers[kind][key] for kind, keys in groups for key in keys.tolist()]


def _housed(members: Int64s, concepts: Int64s) -> tuple[Int64s, Int64s]:
    """Those of the objects or attributes that exist and have a concept, with its position."""
    members = members[members != NONE]
    members = members[concepts[members] != NONE]
    return members, concepts[members]


def _cells(context: Context, crosses: dict[str, list[str]]) -> tuple[Int64s, Int64s]:
    rows = np.repeat(context.number_objects(crosses), [len(row) for row in crosses.values()])
    columns = [context.attribute_numbers[name] for row in crosses.values() for name in row]
    return rows.astype(np.int64), np.array(columns, np.int64)
