"""The result of an edit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fcagraph.edits.delta import Delta
from fcagraph.edits.difference import Difference
from fcagraph.records import Attachments, Concept, Link
from fcagraph.reporting import counted
from fcagraph.table import concept_records, id_texts, link_records, optional_ids


@dataclass(frozen=True, slots=True)
class Modification:
    """A concept whose support changed, or whose intent and id an attribute edit rewrote."""

    old: Concept
    new: Concept


@dataclass(frozen=True, slots=True)
class Move:
    """A tree node with another parent. None stands for no parent, or no place in the tree."""

    id: str
    old_parent: str | None
    new_parent: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Change:
    """What an edit did, or with `dry_run` would do. The lists are made when first read.

    What is removed goes by its old ids, and all else by the new ones. A change is false if the
    request asked for what was already so; no revision is then made.

    Attributes
    ----------
    revision
        The lattice's revision afterwards.
    applied
        Whether the lattice was changed.
    summary
        What `log` says of it.
    difference
        The objects, attributes and crosses that came and went.
    attachments
        What users had put on the stored nodes that go.
    """

    revision: int
    applied: bool
    summary: str
    difference: Difference
    delta: Delta
    attachments: Attachments = Attachments()  # noqa: RUF009

    @cached_property
    def created(self) -> list[Concept]:
        return concept_records(self.delta.after, self.delta.created)

    @cached_property
    def removed(self) -> list[Concept]:
        return concept_records(self.delta.before, self.delta.removed)

    @cached_property
    def modified(self) -> list[Modification]:
        delta = self.delta
        old = concept_records(delta.before, delta.old[delta.modified])
        return list(map(Modification, old, concept_records(delta.after, delta.modified)))

    @cached_property
    def links_added(self) -> list[Link]:
        return link_records(self.delta.after, *self.delta.new_links)

    @cached_property
    def links_removed(self) -> list[Link]:
        return link_records(self.delta.before, *self.delta.old_links)

    @cached_property
    def moved(self) -> list[Move]:
        delta, now = self.delta, self.delta.after.concepts
        old_parents = delta.before.concepts.parents[delta.old[delta.moved]]
        parents = (optional_ids(old_parents), optional_ids(now.parents[delta.moved]))
        return list(map(Move, id_texts(now.ids[delta.moved]), *parents))

    @property
    def counts(self) -> dict[str, int]:
        """The length of each list, without making it."""
        delta = self.delta
        return {
            "created": len(delta.created),
            "removed": len(delta.removed),
            "modified": len(delta.modified),
            "links_added": len(delta.new_links[0]),
            "links_removed": len(delta.old_links[0]),
            "moved": len(delta.moved),
        }

    def to_dict(self) -> dict[str, Any]:
        """All of the change, as `--json` prints it."""
        head = {name: getattr(self, name) for name in ("revision", "applied", "summary", "counts")}
        lists = {name: getattr(self, name) for name in self.counts}
        return head | {"difference": vars(self.difference), "attachments": self.attachments} | lists

    def __bool__(self) -> bool:
        return bool(self.difference)

    def __str__(self) -> str:
        created, removed, modified, linked, unlinked, moved = self.counts.values()
        return (
            f"{counted(created, 'concept')} created, {removed:,} removed, {modified:,} modified; "
            f"{counted(linked, 'link')} added, {unlinked:,} removed; "
            f"{counted(moved, 'tree node')} moved"
        )

    def __repr__(self) -> str:
        return f"<Change: {self.summary}: {self}>"
