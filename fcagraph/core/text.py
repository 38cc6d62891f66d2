"""Text for people: counts, lists of names, and users' text made safe where it is shown."""

import re
from collections.abc import Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    """Undo `guard_formula`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as `1 concept` or `1,133 concepts`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def some_names(
    names: Sequence[str], most: int = 5, *, total: int | None = None, before_rest: str = " and "
) -> str:
    """List the first few names, and say how many more there are.

    Give `total` if `names` is only the start of the list.

    >>> some_names(["a", "b", "c", "d"], 2), some_names(["a"], total=13, before_rest=" +")
    ('a, b and 2 more', 'a +12 more')
    """
    shown = names[:most]
    rest = (len(names) if total is None else total) - len(shown)
    return ", ".join(shown) + (f"{before_rest}{rest:,} more" if rest > 0 else "")
