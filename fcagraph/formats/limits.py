"""How large an input may be. Each limit is checked before the memory for it is taken."""

from fcagraph.errors import InputError

MAX_BYTES = 512 * 2**20
MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
# Calamine holds a sheet densely, from its first filled cell to its last.
MAX_SHEET_CELLS = 50_000_000
# A row is split in one go, and its cells take some twenty times the memory of its text.
MAX_ROW_LENGTH = 10_000_000
MAX_NESTING = 100


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"It is past the limit of {limit:,} {what}. Use a part of the data.")


def check_names_size(count: int, characters: int) -> None:
    """Refuse names that are about to be made, such as `colour=red` or `frog (2)`."""
    check_limit(count, MAX_ROWS, "names")
    check_limit(characters, MAX_BYTES, "characters in all names")


def check_json(text: str) -> None:
    """Refuse JSON by its punctuation, since the parser builds every value before it returns."""
    if len(text) > MAX_ROWS:
        check_limit(text.count("[") + text.count("{"), MAX_ROWS, "lists and objects")
        check_limit(text.count(","), MAX_CELLS, "values")
