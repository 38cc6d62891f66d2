"""The edits, with the same names and results in memory and in the store."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent, Guard
from fcagraph.context import Context
from fcagraph.edits import requests
from fcagraph.edits.difference import Difference
from fcagraph.edits.follow import follow_edits, note_fates
from fcagraph.edits.history import Entry, Head, History, Marks, Plan, undoable
from fcagraph.errors import InputError
from fcagraph.formats.overwrite import note_source
from fcagraph.names import name_list, nearest
from fcagraph.records import Revision
from fcagraph.reporting import counted, log

if TYPE_CHECKING:
    from fcagraph.edits.change import Change

Names = str | Iterable[str]
Rows = Context | Mapping[str, Names]
_HINTS = 5


class EditOptions(TypedDict, total=False):
    """What every edit accepts."""

    dry_run: bool  # work out the change, and leave the lattice as it is
    allow: Guard | Iterable[Guard]  # lift these guards, which raise ConfirmationError
    yes: bool  # lift all guards


class Editable(ABC):
    """Each edit is one revision, and returns its `Change`. One that fails changes nothing."""

    @abstractmethod
    def _commit(self, plan: Plan, consent: Consent) -> "Change": ...

    def _requery(self) -> Context:
        raise InputError("This lattice was not loaded by a Cypher query, so sync needs its file.")

    @abstractmethod
    def log(self, limit: int | None = None) -> list[Revision]:
        """The revisions, newest first."""

    def add_object(
        self, name: str, attributes: Names = (), **options: Unpack[EditOptions]
    ) -> "Change":
        """Add an object. Attributes that the context lacks are added with it."""
        return self.add_objects({name: attributes}, **options)

    def add_objects(self, rows: Rows, **options: Unpack[EditOptions]) -> "Change":
        """Add many objects as one edit. Unnamed rows of a file get the next free numbers.

        A file's rows follow the edits that have renamed or removed attributes since the last load
        or sync.
        """
        given = _checked(rows)

        def plan(head: Head, history: History) -> Entry:
            context = requests.as_spelt(given, head.blueprint.context)
            if context.reading:
                context = follow_edits(context, head.blueprint.context)
            return _entry(head, requests.add_objects(head.blueprint, context))

        return self._take_in(given, plan, Consent.of(**options))

    def remove_object(self, *names: Names, **options: Unpack[EditOptions]) -> "Change":
        """Remove objects. Their attributes stay, even if no other object has them."""
        removed = _flattened(names)
        return self._edit(lambda it: requests.remove_objects(it, removed), options)

    def add_attribute(
        self, name: str, objects: Names = (), **options: Unpack[EditOptions]
    ) -> "Change":
        """Add an attribute that these objects have."""
        owners = name_list(objects)
        return self._edit(lambda it: requests.add_attribute(it, name, owners), options)

    def remove_attribute(self, *names: Names, **options: Unpack[EditOptions]) -> "Change":
        """Remove attributes."""
        removed = _flattened(names)
        return self._edit(lambda it: requests.remove_attributes(it, removed), options)

    def set(
        self, name: str, add: Names = (), remove: Names = (), **options: Unpack[EditOptions]
    ) -> "Change":
        """Give an object some attributes, and take others from it."""
        added, removed = name_list(add), name_list(remove)
        change = self._edit(lambda it: requests.set_crosses(it, name, added, removed), options)
        return _telling_new_attributes(change)

    def rename(self, old: str, new: str, **options: Unpack[EditOptions]) -> "Change":
        """Rename the object or the attribute that has this name, unless both do."""
        return self._edit(lambda it: requests.rename(it, old, new), options)

    def rename_object(self, old: str, new: str, **options: Unpack[EditOptions]) -> "Change":
        """Rename an object. No concept changes."""
        return self._edit(lambda it: requests.rename_object(it, old, new), options)

    def rename_attribute(self, old: str, new: str, **options: Unpack[EditOptions]) -> "Change":
        """Rename an attribute. The concepts that have it get new ids."""
        return self._edit(lambda it: requests.rename_attribute(it, old, new), options)

    def reorder(self, order: Names | None, **options: Unpack[EditOptions]) -> "Change":
        """Pin the tree's attribute order: these first, then the rest as they stand.

        An empty list pins the present order, and None returns to the default.
        """
        first = None if order is None else name_list(order)
        return self._edit(lambda it: requests.reorder(it, first), options)

    def sync(self, source: Rows | None = None, **options: Unpack[EditOptions]) -> "Change":
        """Match a new version of the source, as `read` gives it, or of its Cypher query.

        It needs `allow="shrink"` to remove over a fifth of the objects or crosses, and
        `allow="discard"` to revert edits made by hand.
        """
        from fcagraph.edits.sync import plan_sync

        consent = Consent.of(**options)
        rows = self._requery() if source is None else _checked(source)

        def plan(head: Head, history: History) -> Entry:
            return plan_sync(
                head, history, requests.as_spelt(rows, head.blueprint.context), consent
            )

        return self._take_in(rows, plan, consent)

    def undo(self, **options: Unpack[EditOptions]) -> "Change":
        """Revert the last edit as a new revision. Repeated, it goes further back."""

        def plan(head: Head, history: History) -> Entry:
            for number, entry, earlier in undoable(head, history):
                summary = f"undo revision {number} ({entry.summary})"
                return Entry(summary, entry.difference.reversed(), earlier)
            raise InputError("There is nothing to undo: the lattice is as it was first loaded.")

        return self._commit(plan, Consent.of(**options))

    def _take_in(self, rows: Rows, plan: Plan, consent: Consent) -> "Change":
        """Commit an edit that brings rows, and keep exports from overwriting their file."""
        change = self._commit(plan, consent)
        if isinstance(rows, Context) and not consent.dry_run:
            note_source(rows.source)
        return _telling_new_attributes(change)

    def _edit(
        self, request: Callable[[Blueprint], Difference], options: EditOptions, prefix: str = ""
    ) -> "Change":
        return self._commit(
            lambda head, _: _entry(head, request(head.blueprint), prefix), Consent.of(**options)
        )


def _entry(head: Head, requested: Difference, prefix: str = "") -> Entry:
    difference = note_fates(head.blueprint, requests.keep_order(head.blueprint, requested))
    return Entry(f"{prefix}{difference}", difference, Marks(head.revision + 1, head.marks.baseline))


def _checked(rows: Rows) -> Rows:
    if not isinstance(rows, Context | Mapping):
        raise InputError(
            f"Expected a Context or a dictionary of objects, not a {type(rows).__name__}. "
            "The lattice's read() opens a file, and Context.from_frame takes a frame."
        )
    # A plan may run twice, so an iterator of attributes is read now.
    return rows if isinstance(rows, Context) else {k: name_list(v) for k, v in rows.items()}


def _flattened(names: Iterable[Names]) -> list[str]:
    """Names may come one by one, or in a list."""
    return name_list(
        name for it in names for name in (name_list(it) if isinstance(it, Iterable) else [it])
    )


def _telling_new_attributes(change: "Change") -> "Change":
    """An attribute that arrives with an object may well be a misspelt one."""
    added = change.difference.added_attributes
    for name in added[:_HINTS]:
        close = _misspelt(name, change.delta.before.blueprint.context.attributes)
        hint = f" It is close to {close[0]!r}." if close else ""
        log.warning("The attribute %r is new.%s", name, hint)
    if len(added) > _HINTS:
        log.warning("That makes %s in all.", counted(len(added), "new attribute"))
    return change


def _misspelt(name: str, known: Sequence[str]) -> list[str]:
    """All values of one column start alike, so among those only the value counts."""
    column, equals, value = name.partition("=")
    start = column + equals
    if equals and (values := [it.removeprefix(start) for it in known if it.startswith(start)]):
        return [start + it for it in nearest(value, values, cutoff=0.75)]
    return nearest(name, known, cutoff=0.75)
