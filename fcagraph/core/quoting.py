"""Users' text inside a message."""

from collections.abc import Iterable

from fcagraph.core.text import some_names


def quoted(text: object) -> str:
    """The text in quotes, cut short if it is long."""
    text = str(text)
    return repr(text if len(text) <= 50 else text[:47] + "...")


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names in quotes, and how many more there are."""
    return some_names(list(map(quoted, names)), most)
