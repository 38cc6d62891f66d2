"""Write what an edit changes, inside one transaction."""

import numpy as np

from fcagraph.edits.propose import Proposal
from fcagraph.kernel import NONE, Int64s
from fcagraph.lattice.arrays import id_texts
from fcagraph.store import nodes
from fcagraph.store.header import Header
from fcagraph.store.runner import Runner
from fcagraph.store.statements import graph_reads, graph_writes, lattices
from fcagraph.store.writes import ATTRIBUTE, CONCEPT, OBJECT, Nodes, Writes


class ChangeWriter:
    """Sends the `Writes` of one edit to Neo4j, and checks the counts that come back."""

    def __init__(self, runner: Runner, header: Header, proposal: Proposal) -> None:
        self._runner, self._header = runner, header
        self._transition, self._delta = proposal.transition, proposal.change.delta
        self._before, self._after = proposal.transition.before, proposal.transition.after
        self._writes = Writes(proposal)
        self._numbers: list[dict[int, int]] = [{}, {}, {}]

    def write(self) -> None:
        runner, delta, difference = self._runner, self._delta, self._transition.difference
        writes = self._writes
        gone = writes.gone()
        lost, gained, updates = writes.lost(gone), writes.gained(), writes.updates()
        ends = [end for pair in (*lost, *gained.values()) for end in pair]
        self._locate([*gone, *ends, *(which for which, _ in updates)])

        step = writes.step()
        if step != 1:
            self._write_supports(step, difference.removed_objects, gone[CONCEPT])
        # Each index lookup in a transaction takes time for every node that it has deleted so far,
        # and each new node needs a lookup. So nodes go last, unless they would be in the way.
        doomed, in_the_way = self._flat(gone), step == 1 or self._reuses_keys()
        if doomed and in_the_way:
            graph_writes.delete_nodes(runner, doomed)
        if starts := self._flat([start for start, _ in lost]):
            ends_lost = self._flat([end for _, end in lost])
            nodes.expect(graph_writes.disconnect(runner, starts, ends_lost), len(starts))
        if updated := self._flat([which for which, _ in updates]):
            properties = [values for _, rows in updates for values in rows]
            if difference.reuses_names:
                # Neo4j checks uniqueness at each write, so two nodes cannot trade names directly.
                unnamed = [dict.fromkeys(it.keys() & {"id", "name"}) for it in properties]
                graph_writes.update_nodes(runner, updated, unnamed)
            graph_writes.update_nodes(runner, updated, properties)
        self._create()
        nodes.connect(
            runner, {kind: (self._find(a), self._find(b)) for kind, (a, b) in gained.items()}
        )
        if step == 1:
            self._write_supports(step, difference.added_objects, writes.concepts(delta.created))
        if doomed and not in_the_way:
            graph_writes.delete_nodes(runner, doomed)
        after = self._after
        if (self._before.top_id, self._before.bottom_id) != (after.top_id, after.bottom_id):
            name, key = self._header.name, self._header.key
            lattices.write_ends(runner, name, key, after.top_id, after.bottom_id, old_key=key)

    def _reuses_keys(self) -> bool:
        """Whether a node takes the id or the name of one that goes."""
        delta = self._delta
        taken = delta.after.by_id.find_all(delta.before.concepts.ids[delta.removed]) != NONE
        return self._transition.difference.reuses_names or bool(taken.any())

    def _write_supports(self, step: int, objects: list[str], skipped: Nodes) -> None:
        """Update the concepts' supports, which is most of what an edit of an object writes."""
        delta, now = self._delta, self._delta.after.concepts
        old_supports = delta.before.concepts.supports[delta.old[delta.modified]]
        resized = delta.modified[old_supports != now.supports[delta.modified]]
        if not len(resized):
            return
        runner, key = self._runner, self._header.key
        if step:
            changed = graph_writes.shift_supports(
                runner, key, objects[0], step, self._flat([skipped])
            )
        else:
            # In the order of the index, neighbouring lookups share its pages.
            old_ids = delta.before.concepts.ids[delta.old[resized]]
            order = np.argsort(old_ids)
            ids, supports = id_texts(old_ids[order]), now.supports[resized[order]].tolist()
            changed = graph_writes.update_supports(runner, key, ids, supports)
        nodes.expect(changed, len(resized))

    def _locate(self, wanted: list[Nodes]) -> None:
        """Ask Neo4j for the numbers of those nodes that exist already."""
        old = self._before.context
        keys = [
            sorted(
                {key for of, which in wanted if of == kind for key in which.tolist() if key >= 0}
            )
            for kind in (CONCEPT, OBJECT, ATTRIBUTE)
        ]
        found = graph_reads.locate(
            self._runner,
            self._header.key,
            concepts=list(map(str, keys[CONCEPT])),
            objects=[old.objects[number] for number in keys[OBJECT]],
            attributes=[old.attributes[number] for number in keys[ATTRIBUTE]],
        )
        nodes.expect(list(map(len, found)), list(map(len, keys)))
        self._numbers = [dict(zip(*pair, strict=True)) for pair in zip(keys, found, strict=True)]

    def _create(self) -> None:
        runner, after, first = self._runner, self._after, self._header.next_position
        key = self._header.key

        def note(kind: int, keys: Int64s, created: list[int]) -> None:
            self._numbers[kind].update(zip((~keys).tolist(), created, strict=True))

        arrays, created = self._delta.after, self._delta.created
        if len(created):
            note(
                CONCEPT,
                arrays.concepts.ids[created],
                nodes.create_concepts(runner, key, arrays, created),
            )
        if len(new := np.flatnonzero(self._transition.old_objects == NONE)):
            note(OBJECT, new, nodes.create_objects(runner, key, after, new, first))
        if len(new := np.flatnonzero(self._transition.old_attributes == NONE)):
            note(ATTRIBUTE, new, nodes.create_attributes(runner, key, after, new, first))

    def _find(self, which: Nodes) -> Int64s:
        return np.array(self._flat([which]), np.int64)

    def _flat(self, groups: list[Nodes]) -> list[int]:
        return [self._numbers[kind][key] for kind, keys in groups for key in keys.tolist()]
