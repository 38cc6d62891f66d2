"""How large a result may be. Lattices grow exponentially, so some limit must stop a build."""

from numbers import Integral

from fcagraph.errors import InputError

MAX_CONCEPTS = 5_000_000
MAX_IMPLICATIONS = 1_000_000


def max_entries(max_concepts: int) -> int:
    """The memory bound, for wide contexts: links, or attributes summed over all intents."""
    # The kernel numbers them in 32 bits.
    return min(100 * max(max_concepts, MAX_CONCEPTS), 2_000_000_000)


def check_count(what: str, count: int | None) -> None:
    """Refuse a limit that is neither None nor a whole number from 0 up."""
    if count is not None and (not isinstance(count, Integral) or int(count) < 0):
        raise InputError(f"The {what} must be a whole number, 0 or more, not {count!r}.")
