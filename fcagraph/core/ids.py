"""Concept ids. An id names an intent: it is the sum of its attributes' hashes, modulo 2^62."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from fcagraph.errors import InputError, UnknownNameError

ID_MASK = (1 << 62) - 1


@lru_cache(maxsize=1 << 17)
def attribute_hash(name: str) -> int:
    """The top 62 bits of the name's 8-byte BLAKE2b digest. Stored ids depend on this."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "big") >> 2


def concept_id(intent: Iterable[str]) -> str:
    """The id of the concept with exactly this intent."""
    return str(sum(map(attribute_hash, set(intent))) & ID_MASK)


def collision() -> InputError:
    return InputError(
        "Two concepts would have the same id, by a chance collision of attribute hashes. "
        "Renaming one of their attributes avoids it."
    )


def no_tree_node(id: str) -> UnknownNameError:
    return UnknownNameError(
        f"The tree has no node with the id {id!r}. Its nodes are the concepts that have objects; "
        "tree --json gives their ids."
    )


def parse_id(id: object) -> int:
    """An id as a number, or -1 if it is not written as one."""
    if isinstance(id, str) and id.isdecimal() and len(id) < 20 and str(number := int(id)) == id:
        return number if number <= ID_MASK else -1
    return -1
