"""Make a lattice match a new version of its source."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from fcagraph.blueprint import Blueprint
from fcagraph.consent import Consent, Guard
from fcagraph.context import Context
from fcagraph.edits.difference import Difference, between
from fcagraph.edits.follow import FATES
from fcagraph.edits.history import Entry, Head, History, Marks
from fcagraph.edits.requests import fresh_numbers, keep_order
from fcagraph.edits.transition import apply
from fcagraph.formats.naming import base_name, unique_name
from fcagraph.formats.stored import accepted_query

# Losing more than this share of the objects or crosses looks like a truncated export.
_SUSPECT_LOSS = 1 / 5


def plan_sync(head: Head, history: History, source: Context, consent: Consent) -> Entry:
    current = baseline = head.blueprint
    for entry in reversed(history(head.marks.baseline + 1, head.revision)):
        baseline = apply(baseline, entry.difference.reversed()).after
    names = match_rows(source, current.context, baseline.context)
    reading = _next_reading(current.context.reading, source.reading)
    target = Context.trusted(names, source.attributes, source.offsets, source.crosses, reading)
    difference = keep_order(current, between(current, replace(current, context=target)))
    consent.require("This sync", dict(_losses(current, baseline, difference)))
    return Entry(f"sync: {difference}", difference, Marks(head.revision + 1, head.revision + 1))


def _next_reading(old: Mapping[str, Any], new: Mapping[str, Any]) -> Mapping[str, Any]:
    """A source that needed no scaling, such as an export, says nothing of how to read the next."""
    recipe = {"scales", "cypher"}
    unscaled = recipe.isdisjoint(new) and not recipe.isdisjoint(old)
    # An export to a spreadsheet has scales, but they only take each column as it is.
    exported = new.get("shape") == "cross" and old and old.get("shape") != "cross"
    kept = {key: value for key, value in old.items() if key != FATES}
    # A backup of this lattice repeats the query that the user has accepted already.
    same_query = "cypher" in new and new["cypher"] == accepted_query(old)
    return kept if not new or unscaled or exported or same_query else new


def match_rows(source: Context, *versions: Context) -> list[str]:
    """Names for the source's rows. Unnamed and same-named rows take the name of a known row with
    the same content, from the first of `versions` that has one."""
    if "named" not in source.reading:
        return list(source.objects)
    named, rows = source.reading["named"], list(source.rows())
    names, used = [""] * len(rows), set[str]()

    def family(name: str) -> str:
        return base_name(name) if named else ""

    def claim(number: int, name: str) -> None:
        names[number] = name
        used.add(name)

    for version in versions:
        # Columns that came or went would make every row look new.
        shared = frozenset(source.attributes).intersection(version.attributes)
        known: defaultdict[tuple[str, frozenset[str]], deque[str]] = defaultdict(deque)
        for name, row in version.rows():
            if name not in used:
                known[family(name), shared.intersection(row)].append(name)
        for number, (name, row) in enumerate(rows):
            if not names[number] and (twins := known[family(name), shared.intersection(row)]):
                claim(number, twins.popleft())
        if all(names):
            return names

    rest = [number for number, name in enumerate(names) if not name]
    if not named:
        taken = {name for version in versions for name in version.objects}
        for number, name in zip(rest, fresh_numbers(len(rest), taken), strict=True):
            claim(number, name)
    # A named row that matches none has changed. It keeps its own name if that is free.
    for number in rest:
        if not names[number] and rows[number][0] not in used:
            claim(number, rows[number][0])
    tried: dict[str, int] = {}
    for number in rest:
        if not names[number]:
            claim(number, unique_name(family(rows[number][0]), used, tried))
    return names


def _losses(
    current: Blueprint, baseline: Blueprint, difference: Difference
) -> Iterator[tuple[Guard, str]]:
    context = current.context
    objects, crosses = len(difference.removed_objects), _cells(difference.removed_crosses)
    if objects > len(context.objects) * _SUSPECT_LOSS:
        yield "shrink", f"remove {objects:,} of {len(context.objects):,} objects"
    elif len(crosses) > context.incidences * _SUSPECT_LOSS:
        yield "shrink", f"remove {len(crosses):,} of {context.incidences:,} crosses"
    if baseline is not current:
        by_hand, undone = between(baseline, current), difference.reversed()
        names = ("added_objects", "removed_objects", "added_attributes", "removed_attributes")
        lost: dict[str, Any] = {
            n: sorted(set(getattr(by_hand, n)) & set(getattr(undone, n))) for n in names
        }
        for kind in ("added_crosses", "removed_crosses"):
            for name, attribute in _cells(getattr(by_hand, kind)) & _cells(getattr(undone, kind)):
                lost.setdefault(kind, {}).setdefault(name, []).append(attribute)
        if discarded := Difference(**lost):
            yield "discard", f"discard edits made by hand ({discarded})"


def _cells(crosses: dict[str, list[str]]) -> set[tuple[str, str]]:
    return {(name, attribute) for name, row in crosses.items() for attribute in row}
