"""Check each kind of request against a draft, and say what difference it would make to it."""

from collections.abc import Callable, Collection, Container
from itertools import count

from fcagraph.context.difference import Difference
from fcagraph.core.names import check_names, clean, one_name, unknown
from fcagraph.core.wording import either
from fcagraph.edits.draft import Axis, Draft
from fcagraph.errors import DuplicateNameError, InputError
from fcagraph.formats.dataset import Dataset
from fcagraph.formats.provenance import RowNames
from fcagraph.lattice.definition import Definition

Request = Callable[[Draft], Difference]
"""It changes nothing itself, so it can be asked again if another writer comes first."""


def add_objects(draft: Draft, dataset: Dataset) -> Difference:
    rows = dataset.context
    names = list(rows.objects)
    if dataset.provenance.row_names is RowNames.NUMBERED:
        names = fresh_numbers(len(names), draft.objects)
    _check_new("object", names, draft.objects)
    crosses = {name: list(row) for name, (_, row) in zip(names, rows.rows(), strict=True) if row}
    attributes = [name for name in rows.attributes if name not in draft.attributes]
    return Difference(added_objects=names, added_attributes=attributes, added_crosses=crosses)


def remove_objects(draft: Draft, names: list[str]) -> Difference:
    names = draft.objects.known(names)
    crosses = {name: row for name in names if (row := draft.row(name))}
    return Difference(removed_objects=names, removed_crosses=crosses)


def add_attribute(draft: Draft, name: str, objects: list[str]) -> Difference:
    name = draft.attributes.spelling.of(name)
    _check_new("attribute", [name], draft.attributes)
    crosses = {owner: [name] for owner in draft.objects.known(objects)}
    return Difference(added_attributes=[name], added_crosses=crosses)


def remove_attributes(draft: Draft, names: list[str]) -> Difference:
    names = draft.attributes.known(names)
    return Difference(removed_attributes=names, removed_crosses=draft.columns(names))


def set_crosses(draft: Draft, name: str, add: list[str], remove: list[str]) -> Difference:
    [name] = draft.objects.known([name])
    return put_crosses(draft, name, add, draft.attributes.known(remove))


def put_crosses(draft: Draft, name: str, add: list[str], remove: list[str]) -> Difference:
    """Make an object have some attributes and lack others. What is not there yet is added."""
    name = draft.objects.spelling.of(name)
    add, remove = map(draft.attributes.spelling.all, (add, remove))
    check_names("object", [name])
    check_names("attribute", add)
    if both := sorted(set(add) & set(remove)):
        raise InputError(f"The attribute {both[0]!r} is both to be added and to be removed.")
    is_new = name not in draft.objects
    row = set() if is_new else set(draft.row(name))
    added, removed = [a for a in add if a not in row], [a for a in remove if a in row]
    return Difference(
        added_objects=[name] if is_new else [],
        added_attributes=[a for a in add if a not in draft.attributes],
        added_crosses={name: added} if added else {},
        removed_crosses={name: removed} if removed else {},
    )


def rename(draft: Draft, old: str, new: str) -> Difference:
    old = one_name("object or attribute", old)
    is_object = draft.objects.spelling.of(old) in draft.objects
    is_attribute = draft.attributes.spelling.of(old) in draft.attributes
    if is_object and is_attribute:
        remedy = either("Give --object or --attribute", "Call rename_object or rename_attribute")
        raise InputError(f"{old!r} is an object and an attribute. {remedy}.")
    if not is_object and not is_attribute:
        raise unknown("object or attribute", old, (*draft.objects, *draft.attributes))
    return (rename_object if is_object else rename_attribute)(draft, old, new)


def rename_object(draft: Draft, old: str, new: str) -> Difference:
    return Difference(renamed_objects=_renaming("object", draft.objects, old, new))


def rename_attribute(draft: Draft, old: str, new: str) -> Difference:
    return Difference(renamed_attributes=_renaming("attribute", draft.attributes, old, new))


def _renaming(kind: str, axis: Axis, old: str, new: str) -> dict[str, str]:
    [old], spelt = axis.known([old]), axis.spelling.of(one_name(kind, new))
    # A name may be renamed to its own clean spelling, but not to another name's look-alike.
    new = clean(new) if spelt == old else spelt
    _check_new(kind, [new], axis)
    return {old: new}


def keep_order(definition: Definition, difference: Difference) -> Difference:
    """Keep a pinned order in step with the attributes that change. New ones go last."""
    removed, renamed = set(difference.removed_attributes), difference.renamed_attributes
    added = difference.added_attributes
    settled = definition.pinned is None or "pinned" in difference.new_settings
    if settled or not (removed or renamed or added):
        return difference
    kept = [renamed.get(name, name) for name in definition.pinned or () if name not in removed]
    return definition.changing(difference, pinned=(*kept, *added))


def fresh_numbers(wanted: int, taken: Collection[str]) -> list[str]:
    """Names for unnamed rows, going on from the highest number in use."""
    numbers = (int(name) for name in taken if name.isdecimal() and len(name) < 19)
    free = (name for name in map(str, count(max(numbers, default=0) + 1)) if name not in taken)
    return [next(free) for _ in range(wanted)]


def _check_new(kind: str, names: list[str], taken: Container[str]) -> None:
    check_names(kind, names)
    for name in names:
        if name in taken:
            raise DuplicateNameError(
                f"There already is an {kind} {name!r}. Choose another name, or change its crosses "
                "with set or sync."
            )
