"""A lattice's past: which revision is meant, what it held, and what became of one name."""

import re
from datetime import datetime, timedelta
from numbers import Integral

from fcagraph.context.difference import Difference
from fcagraph.core.names import Spelling, unknown
from fcagraph.core.text import some_names
from fcagraph.edits.history import Revision, Timeline, When, steps_between
from fcagraph.edits.transition import replay
from fcagraph.errors import InputError, UnknownNameError
from fcagraph.lattice.definition import Definition

# How long a written time lasts, by its number of digits: a day, an hour, a minute or a second.
_SPANS = {8: 86_400, 10: 3600, 12: 60, 14: 1}


def find_revision(timeline: Timeline, when: When, latest: int) -> int:
    """The revision with this number, or the last one that was made by this time."""
    if isinstance(when, str) and re.fullmatch(r"\s*-?\d{1,18}\s*", when):
        when = int(when)
    if isinstance(when, Integral):
        if not 1 <= int(when) <= latest:
            raise UnknownNameError(f"There is no revision {when}. They run from 1 to {latest}.")
        return int(when)
    end, lines = _end_of(when), timeline.lines(1, latest)
    if not (made := [line.number for line in lines if line.time <= end]):
        first = lines[0].time.astimezone().isoformat(" ", "seconds")
        raise UnknownNameError(f"There is no revision as early as {when}. The first is of {first}.")
    return max(made)


def _end_of(when: object) -> datetime:
    """The last moment of a time. A date covers its whole day, and `14:30` its whole minute.

    So the time that the log shows for a revision finds that revision. A time without a zone is
    local.
    """
    try:
        if isinstance(when, datetime):
            return when.astimezone()
        text = str(when).strip()
        without_zone = re.sub(r"([T ][\d:.]+)(Z|[+-].*)", r"\1", text)
        digits = sum(map(str.isdigit, without_zone))
        span = timedelta(seconds=_SPANS.get(digits, 1e-6) - 1e-6)
        return (datetime.fromisoformat(text) + span).astimezone()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"{when!r} is neither a revision's number nor a time such as 2026-03-31 or "
            "2026-03-31T14:30."
        ) from None


def definition_at(timeline: Timeline, revision: int) -> Definition:
    known, definition = timeline.anchor(revision)
    return replay(definition, steps_between(timeline.history, known, revision))


def trail(timeline: Timeline, latest: int, now: Definition, kind: str, name: str) -> list[Revision]:
    """The revisions that touched one object or attribute, newest first, and what each did to it.

    It is followed through renames. `name` is today's, or else the last that had this name.
    """
    differences = [entry.difference for entry in timeline.history(1, latest)]
    views = [_View(it, kind) for it in differences]
    present = now.context.object_numbers if kind == "object" else now.context.attribute_numbers
    known = {name for view in views for name in (*view.removed, *view.renamed)}.union(present)
    if (name := Spelling(known).of(name)) not in known:
        raise unknown(kind, name, known, " in any revision")
    name, last, exists = (name, latest, True) if name in present else _fate(name, views)
    found = []
    for line, view in zip(timeline.lines(1, last)[::-1], views[:last][::-1], strict=True):
        old = view.earlier_name(name)
        if words := view.told(old, name):
            found.append(Revision(line.number, line.time, words))
        if old is None:
            break
        name, exists = old, old in view.removed or (exists and name not in view.added)
        if line.number == 1 and exists:
            found.append(Revision(1, line.time, f"there from the start, as {name!r}"))
    return found


def _fate(name: str, views: list["_View"]) -> tuple[str, int, bool]:
    """Follow the last holder of a name forwards, for as long as a name can only mean that one.

    Return its name, the revision and whether it exists then.
    """
    start = max(at for at, it in enumerate(views) if name in it.removed or name in it.renamed)
    exists = True
    for number, view in enumerate(views[start:], start):
        if not exists and name in view.renamed.values():
            return name, number, False
        if name in view.removed and name in view.renamed.values():
            return name, number, True
        exists = name in view.renamed or name in view.added or (exists and name not in view.removed)
        name = view.renamed.get(name, name)
    return name, len(views), exists


class _View:
    """A difference, seen from the objects' side or from the attributes'."""

    def __init__(self, difference: Difference, kind: str) -> None:
        self._difference, self._of_objects = difference, kind == "object"
        self.added = set(getattr(difference, f"added_{kind}s"))
        self.removed = set(getattr(difference, f"removed_{kind}s"))
        self.renamed: dict[str, str] = getattr(difference, f"renamed_{kind}s")

    def earlier_name(self, name: str) -> str | None:
        """What the holder of this name was called before, or None if the name was another's."""
        same = None if name in self.renamed else name
        return next((old for old, new in self.renamed.items() if new == name), same)

    def told(self, old: str | None, new: str) -> str:
        """What it did to the one that was called `old` before and `new` afterwards."""
        gained = self._partners(self._difference.added_crosses, new)
        lost = self._partners(self._difference.removed_crosses, old or "")
        parts = [
            "added" * (new in self.added),
            "removed" * (old in self.removed),
            f"renamed from {old!r} to {new!r}" * (old not in (new, None)),
            f"gained {some_names(gained, 12)}" * bool(gained),
            f"lost {some_names(lost, 12)}" * bool(lost),
        ]
        return "; ".join(filter(None, parts))

    def _partners(self, crosses: dict[str, list[str]], name: str) -> list[str]:
        if self._of_objects:
            return crosses.get(name, [])
        return [holder for holder, row in crosses.items() if name in row]
