"""Roles by name: naming the mined ones, taking in a user's own, and comparing two lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import get_args

from fcagraph.analysis.roles.results import ChangeKind, Role, RoleChange
from fcagraph.context.cross_table import CrossTable
from fcagraph.core.names import Spelling, one_name, unknown
from fcagraph.core.reporting import log
from fcagraph.core.text import some_names
from fcagraph.errors import InputError

# A new role is a changed old one if their attributes have a Jaccard index above this.
_SAME_ROLE = 0.5


def named(roles: Sequence[Role], earlier: Sequence[Role]) -> list[Role]:
    """Give each role without a name that of the earlier role most like it, or else a new number.

    >>> earlier = [Role("clerk", ("a", "b", "c")), Role("role 2", ("x",))]
    >>> [role.name for role in named([Role("", ("y",)), Role("", ("a", "b"))], earlier)]
    ['role 3', 'clerk']
    """
    names = [role.name for role in roles]
    free = {role.name for role in earlier}.difference(names)
    for _, number, name in sorted(_likenesses(roles, earlier)):
        if not names[number] and name in free:
            names[number] = name
            free.remove(name)
    # Numbers go on from the highest, so a new role never gets the name of one that has just gone.
    used = (role.name.removeprefix("role ") for role in (*earlier, *roles))
    numbers = count(max((int(it) for it in used if it.isdecimal() and len(it) < 10), default=0) + 1)
    pairs = zip(roles, names, strict=True)
    return [replace(role, name=name or f"role {next(numbers)}") for role, name in pairs]


def _likenesses(roles: Sequence[Role], earlier: Sequence[Role]) -> Iterator[tuple[float, int, str]]:
    """Yield the pairs of a new and an old role that are alike enough to share a name.

    Each is the Jaccard index, the new role's number and the old one's name. The index is negated,
    so that sorting puts the best pair first.
    """
    staying = {role.attributes for role in roles}.intersection(it.attributes for it in earlier)
    same = {role.attributes: role.name for role in earlier if not role.fixed}
    holders = defaultdict(list)
    for place, role in enumerate(earlier):
        for attribute in () if role.attributes in staying else role.attributes:
            holders[attribute].append(place)
    for number, role in enumerate(roles):
        if role.attributes in same:
            yield -1, number, same[role.attributes]
        elif holders:
            shared = Counter(place for it in role.attributes for place in holders.get(it, ()))
            for place, both in shared.items():
                either = len(role.attributes) + len(earlier[place].attributes) - both
                if both > _SAME_ROLE * either:
                    yield -both / either, number, earlier[place].name


def changes(before: Sequence[Role], after: Sequence[Role]) -> list[RoleChange]:
    """The roles that were added, removed or changed, or that only have other objects."""
    old, new = ({role.name: role for role in roles} for roles in (before, after))
    found = []
    for name in new | old:
        was, now = (roles.get(name, Role(name, ())) for roles in (old, new))
        attributes, objects = (
            _moves(was.attributes, now.attributes),
            _moves(was.objects, now.objects),
        )
        if name not in old or name not in new:
            kind: ChangeKind = "added" if name in new else "removed"
        else:
            kind = "changed" if any(attributes) or was.fixed != now.fixed else "reassigned"
        if was != now:
            found.append(RoleChange(name, kind, *attributes, *objects))
    # A table may be cut short, so the roles that only have other objects come last.
    return sorted(found, key=lambda it: get_args(ChangeKind).index(it.change))


def _moves(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tuple(sorted(set(new).difference(old))), tuple(sorted(set(old).difference(new)))


def pick(roles: Sequence[Role], name: str) -> Role:
    """The role with this name. An unknown name is refused, with the nearest known."""
    by_name = {role.name: role for role in roles}
    name = Spelling(by_name).of(one_name("role", name))
    if name not in by_name:
        raise unknown("role", name, by_name)
    return by_name[name]


def with_roles(roles: Sequence[Role], more: Sequence[Role]) -> list[Role]:
    """The roles and then the others, each of which takes the place of any with its name."""
    return list({role.name: role for role in (*roles, *more)}.values())


def given_roles(context: CrossTable, given: CrossTable, fixed: bool) -> list[Role]:
    """A user's own roles, which are the objects of `given`, spelt as the context spells names."""
    spell = context.attribute_spelling.all
    roles = [Role(name, tuple(sorted(spell(row))), (), fixed) for name, row in given.rows()]
    for role in roles:
        if not role.attributes:
            raise InputError(f"The role {role.name!r} has no permissions.")
    used = {name for role in roles for name in role.attributes}
    if strange := sorted(used.difference(context.attribute_numbers)):
        if len(strange) == len(used):
            raise InputError(
                f"The context has none of the roles' permissions, such as {strange[0]!r}. "
                "The roles must be the objects of their file, and the permissions its attributes."
            )
        log.warning("No one has %s, so no one fits a role that needs that.", some_names(strange))
    return roles
