"""Store the items that are kept beside a lattice, and keep each tied to its concept.

The header has a stamp that changes whenever items are kept, so readers and reloads notice that as
they notice an edit. It has no stamp while nothing is kept, and then an edit sends no query here.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fcagraph.context.difference import Difference
from fcagraph.core.consent import Consent
from fcagraph.core.reporting import log
from fcagraph.edits.history import Head, History
from fcagraph.edits.kept import KINDS, KeptItem, Revise, follow, revised
from fcagraph.edits.ties import concept_ids, reach
from fcagraph.edits.transition import Transition
from fcagraph.lattice.definition import Definition
from fcagraph.store import attachments
from fcagraph.store.handle import Handle
from fcagraph.store.header import Header, lock_header
from fcagraph.store.runner import Runner
from fcagraph.store.snapshots import Snapshot, history_of, read_head, read_kept, unknown_lattice
from fcagraph.store.statements import graph_writes, kept_items

Stored = dict[int, KeptItem]
"""Items in their order, by the numbers of their nodes."""


def keep(handle: Handle, kind: str, revise: Revise, consent: Consent) -> None:
    """Put the items that `revise` gives in the place of those of this kind, under the lock."""
    known, stamp = handle.snapshot(), secrets.token_hex(6)

    def write(runner: Runner) -> Snapshot:
        header = lock_header(runner, handle.name)
        if header is None:
            raise unknown_lattice(handle.connection, runner, handle.name)
        head = known.head if header.identity == known.header.identity else read_head(runner, header)
        # A retry finds our own stamp if the earlier try was committed, but its answer was lost.
        if header.kept != stamp:
            old = read_kept(runner, header, kind)
            new = revised(revise, head, history_of(runner, header), old.values())
            if new != list(old.values()):
                header = put(runner, header, head.definition, old, new, consent, stamp)
        return Snapshot(header, head)

    handle.known = handle.connection.write(write)


def adopt(handle: Handle, items: Sequence[KeptItem]) -> None:
    """Take over the items of a backup that replaced the lattice, where it has none of that kind."""
    for kind in sorted({item.kind for item in items}):
        new = [item for item in items if item.kind == kind]
        keep(handle, kind, partial(_unless_kept, new), Consent())


def _unless_kept(
    new: list[KeptItem], head: Head, _: History, old: list[KeptItem]
) -> list[KeptItem]:
    if old and old != new:
        log.warning("The lattice's own %ss stay, so the backup's were left out.", new[0].kind)
    return old or new


def put(
    runner: Runner,
    header: Header,
    definition: Definition,
    old: Stored,
    new: Sequence[KeptItem],
    consent: Consent,
    stamp: str,
) -> Header:
    """Write `new` in the place of `old`, and return the header. The caller holds the lock."""
    nodes = _nodes_for(old, new)
    gone = sorted(old.keys() - nodes)
    lost = attachments.on_kept_items(runner, header, gone)
    attachments.guard(consent, f"This change of {header.name!r}", lost)
    if consent.dry_run:
        return header
    if gone:
        graph_writes.delete_nodes(runner, gone)
    # Where items are only added at the end, as they often are, the others keep their positions.
    in_place = nodes[: len(old)] == list(old)
    rows = [
        (node, item, {"position": position, "historyKey": header.history_key})
        for position, (node, item) in enumerate(zip(nodes, new, strict=True))
        if not in_place or node is None or old[node] != item
    ]
    _write(runner, header, definition, rows)
    return replace(header, kept=kept_items.stamp(runner, header.name, stamp))


def follow_edit(runner: Runner, header: Header, transition: Transition) -> None:
    """Bring the items up to date with an edit whose graph has just been written in place."""
    if header.kept:
        _follow(runner, header, transition.after, transition.difference, reach(transition))


def follow_reload(runner: Runner, header: Header, after: Definition, change: Difference) -> None:
    """Bring the items up to date with a lattice that was stored anew, under the header's key."""
    _follow(runner, header, after, change, None)


def wrong_ties(runner: Runner, header: Header, definition: Definition) -> Iterator[str]:
    """Describe each item that is not tied to just its own concept."""
    rows = kept_items.read(runner, header.name, list(KINDS), None) if header.kept else []
    items = [KeptItem.from_json(row.item) for row in rows]
    for row, item, id in zip(rows, items, concept_ids(definition, items), strict=True):
        if row.ties != (right := [id] if id else []):
            yield f"{item.kind} {item.name!r}: concept stored as {row.ties}, should be {right}"


def _follow(
    runner: Runner, header: Header, after: Definition, change: Difference, within: list[str] | None
) -> None:
    old = read_kept(runner, header, within=within)
    pairs = zip(old, follow(old.values(), [change]), strict=True)
    _write(
        runner, header, after, [(node, it, None if it == old[node] else {}) for node, it in pairs]
    )


def _nodes_for(old: Stored, new: Sequence[KeptItem]) -> list[int | None]:
    """The node that each new item takes over, so that users' attachments stay with it.

    That is the node of the item with its name, or else of one that differs only by its name.
    """
    by_name = {(item.kind, item.name): node for node, item in old.items()}
    nodes = [by_name.pop((item.kind, item.name), None) for item in new]
    spare = {repr(replace(old[node], name="")): node for node in by_name.values()}
    return [
        spare.pop(repr(replace(item, name="")), None) if node is None and spare else node
        for node, item in zip(nodes, new, strict=True)
    ]


def _write(
    runner: Runner,
    header: Header,
    definition: Definition,
    rows: Sequence[tuple[int | None, KeptItem, dict[str, Any] | None]],
) -> None:
    """Write the items of rows `(node, item, more)`, and tie each to its concept.

    `node` is None for a new item. `more` holds properties to set beside the item's own, or is None
    if no property changes, and only the tie may.
    """

    def properties(item: KeptItem, more: dict[str, Any] | None) -> dict[str, Any]:
        blank = dict.fromkeys(KINDS[item.kind].details)
        return {} if more is None else blank | item.to_json() | more

    if rows:
        ids = concept_ids(definition, [item for _, item, _ in rows])
        items = [
            kept_items.Write(node=node, properties=properties(item, more), concept=id)
            for (node, item, more), id in zip(rows, ids, strict=True)
        ]
        kept_items.write(runner, header.name, header.key, items)
