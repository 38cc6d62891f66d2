"""How large an input may be. Each limit is checked before the memory for it is taken."""

from fcagraph.errors import InputError

MAX_BYTES = 512 * 2**20
MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
MAX_NESTING = 100


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"It is past the limit of {limit:,} {what}. Use a part of the data.")
