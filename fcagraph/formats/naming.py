"""Names for rows that have none, or that share one."""

import re
from collections.abc import Container, Sequence

from fcagraph.formats.limits import check_names_size

_SUFFIX = re.compile(r" \(([2-9]|[1-9][0-9]+)\)\Z")


def base_name(name: str) -> str:
    """`frog (2)` is `frog`."""
    return _SUFFIX.sub("", name)


def unique_name(name: str, taken: Container[str], tried: dict[str, int] | None = None) -> str:
    """`name`, or the first of `name (2)`, `name (3)`... that is not taken.

    To name many rows alike in linear time, pass the same empty dictionary as `tried` each time.
    """
    tried = {} if tried is None else tried
    candidate = name
    while candidate in taken:
        tried[name] = tried.get(name, 1) + 1
        candidate = f"{name} ({tried[name]})"
    return candidate


def unique_names(names: Sequence[str]) -> list[str]:
    """Give each repeat a suffix. The first bearer of any name keeps it."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    check_names_size(len(names), sum(map(len, names)))
    seen: set[str] = set()
    tried: dict[str, int] = {}
    result = []
    for name in names:
        unique = unique_name(name, taken, tried) if name in seen else name
        seen.add(name)
        taken.add(unique)
        result.append(unique)
    return result


def numbered(count: int) -> list[str]:
    """The names of unnamed rows."""
    return list(map(str, range(1, count + 1)))
