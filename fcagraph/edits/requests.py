"""Check each kind of request against the present context, and say what difference it makes."""

from collections.abc import Collection, Container, Iterable
from itertools import count

from fcagraph.context.difference import Difference
from fcagraph.core.names import Spelling, check_names, clean, one_name, unknown
from fcagraph.core.wording import either
from fcagraph.errors import DuplicateNameError, InputError
from fcagraph.formats.dataset import Dataset
from fcagraph.formats.provenance import RowNames
from fcagraph.lattice.definition import Definition


def add_objects(definition: Definition, dataset: Dataset) -> Difference:
    context, rows = definition.context, dataset.context
    names = list(rows.objects)
    if dataset.provenance.row_names is RowNames.NUMBERED:
        names = fresh_numbers(len(names), context.object_numbers)
    _check_new("object", names, context.object_numbers)
    crosses = {name: list(row) for name, (_, row) in zip(names, rows.rows(), strict=True) if row}
    attributes = [name for name in rows.attributes if name not in context.attribute_numbers]
    return Difference(added_objects=names, added_attributes=attributes, added_crosses=crosses)


def remove_objects(definition: Definition, names: list[str]) -> Difference:
    names = definition.context.object_spelling.all(names)
    rows = map(definition.context.row, definition.context.number_objects(names))
    crosses = {name: list(row) for name, row in zip(names, rows, strict=True) if row}
    return Difference(removed_objects=names, removed_crosses=crosses)


def add_attribute(definition: Definition, name: str, objects: list[str]) -> Difference:
    context = definition.context
    name, objects = context.attribute_spelling.of(name), context.object_spelling.all(objects)
    _check_new("attribute", [name], context.attribute_numbers)
    context.number_objects(objects)
    return Difference(added_attributes=[name], added_crosses={owner: [name] for owner in objects})


def remove_attributes(definition: Definition, names: list[str]) -> Difference:
    names = definition.context.attribute_spelling.all(names)
    crosses: dict[str, list[str]] = {}
    for name in names:
        for owner in definition.context.extent([name]):
            crosses.setdefault(owner, []).append(name)
    return Difference(removed_attributes=names, removed_crosses=crosses)


def set_crosses(definition: Definition, name: str, add: list[str], remove: list[str]) -> Difference:
    context = definition.context
    name = context.object_spelling.of(name)
    add, remove = map(context.attribute_spelling.all, (add, remove))
    row = set(context.row(*context.number_objects([name])))
    context.number_attributes(remove)
    check_names("attribute", add)
    if both := sorted(set(add) & set(remove)):
        raise InputError(f"The attribute {both[0]!r} is both to be added and to be removed.")
    added, removed = [a for a in add if a not in row], [a for a in remove if a in row]
    return Difference(
        added_attributes=[a for a in add if a not in context.attribute_numbers],
        added_crosses={name: added} if added else {},
        removed_crosses={name: removed} if removed else {},
    )


def rename(definition: Definition, old: str, new: str) -> Difference:
    context = definition.context
    old = one_name("object or attribute", old)
    is_object = context.object_spelling.of(old) in context.object_numbers
    is_attribute = context.attribute_spelling.of(old) in context.attribute_numbers
    if is_object and is_attribute:
        remedy = either("Give --object or --attribute", "Call rename_object or rename_attribute")
        raise InputError(f"{old!r} is an object and an attribute. {remedy}.")
    if not is_object and not is_attribute:
        raise unknown("object or attribute", old, context.objects + context.attributes)
    return (rename_object if is_object else rename_attribute)(definition, old, new)


def rename_object(definition: Definition, old: str, new: str) -> Difference:
    context = definition.context
    old = context.objects[context.number_objects([old])[0]]
    new = _new_name(old, new, context.object_spelling)
    _check_new("object", [new], context.object_numbers)
    return Difference(renamed_objects={old: new})


def rename_attribute(definition: Definition, old: str, new: str) -> Difference:
    context = definition.context
    old = context.attributes[context.number_attributes([old])[0]]
    new = _new_name(old, new, context.attribute_spelling)
    _check_new("attribute", [new], context.attribute_numbers)
    return Difference(renamed_attributes={old: new})


def _new_name(old: str, new: str, spelling: Spelling) -> str:
    """A name may be renamed to its own clean spelling, but not to another name's look-alike."""
    spelt = spelling.of(new)
    return clean(new) if spelt == old else spelt


def reorder(definition: Definition, first: Iterable[str] | None) -> Difference:
    pinned = None if first is None else definition.order_starting_with(first)
    return definition.changing(Difference(), pinned=pinned)


def keep_order(definition: Definition, difference: Difference) -> Difference:
    """Carry a pinned order over a change of attributes. New ones go last."""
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
