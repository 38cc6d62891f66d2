"""Messages name an option as its reader would write it: `--min-support 4` or `min_support=4`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

_for_command_line = False


@contextmanager
def for_command_line() -> Iterator[None]:
    """Word all messages for users of the command. Otherwise they are worded for Python."""
    global _for_command_line
    earlier, _for_command_line = _for_command_line, True
    try:
        yield
    finally:
        _for_command_line = earlier


def either(command_line: str, python: str) -> str:
    """The one of these two phrases that suits the reader."""
    return command_line if _for_command_line else python


def option(keyword: str, value: object = None) -> str:
    """An option by its Python keyword, with a value if one is given. True and False are flags.

    >>> option("min_support", 4), option("yes", True), option("drop")
    ('min_support=4', 'yes=True', 'drop=')
    >>> with for_command_line():
    ...     option("as_", "pairs"), option("header", False), option("drop", ["a b", "c"])
    ('--as pairs', '--no-header', "--drop 'a b' --drop c")
    """
    if not _for_command_line:
        return f"{keyword}={'' if value is None else repr(value)}"
    flag = keyword.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag}" if value is False else f"--{flag}"
    values = value if isinstance(value, list) else [value]
    return " ".join(f"--{flag} {shlex.quote(str(it))}" for it in values)
