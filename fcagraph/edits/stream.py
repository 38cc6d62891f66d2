"""Read lines of events: all at once, or in the groups in which they arrive."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from threading import Condition, Thread
from typing import Any

from fcagraph.errors import InputError
from fcagraph.formats.source import open_source

Line = tuple[int, Any]
"""A line's number, from 1, and its text. From Python, an event may come as a dictionary."""

# The reader waits while this much is unread, which bounds the memory and the size of a revision.
_MOST_LINES, _MOST_BYTES, _LONGEST_LINE = 10_000, 2**24, 2**22
# A group is taken this many seconds after its first line, so that a burst stays together.
_GATHERING = 0.05


def all_lines(source: Any) -> list[Line]:
    """The lines of a path or an open file, or the items of a list."""
    if isinstance(source, str | Path) or hasattr(source, "read"):
        try:
            data = open_source(source).data
            if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
                data = data.decode(encoding).encode()
        except (InputError, UnicodeError) as error:
            raise InputError(f"{source}: {error}") from None
        source = data.splitlines()
    return list(enumerate(_listed(source), 1))


def _listed(events: Any) -> Iterable[Any]:
    if isinstance(events, Mapping | bytes) or not isinstance(events, Iterable):
        raise InputError(f"Give a file or a list of events, not a {type(events).__name__}.")
    return events


def is_blank(line: Any) -> bool:
    return isinstance(line, str | bytes) and not line.strip()


def arriving(source: Any) -> Iterator[list[Line]]:
    """Wait for a line, and yield it with all that have come by then. `-` is standard input.

    A thread reads ahead while the caller works on a group, so groups grow when events come fast.
    """
    inbox = _Inbox()
    Thread(target=inbox.fill, args=[_lines(source)], daemon=True).start()
    try:
        while group := inbox.take():
            yield group
    finally:
        inbox.close()
    if inbox.failure:
        raise inbox.failure


class _Inbox:
    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._bytes, self._closed, self._changed = 0, False, Condition()
        self.failure: Exception | None = None

    def fill(self, lines: Iterable[Any]) -> None:
        try:
            for number, line in enumerate(lines, 1):
                with self._changed:
                    self._changed.wait_for(lambda: self._closed or not self._is_full())
                    if self._closed:
                        return
                    self._lines.append((number, line))
                    self._bytes += len(line) if isinstance(line, str | bytes) else 0
                    self._changed.notify_all()
        except Exception as error:
            self.failure = error
        self.close()

    def take(self) -> list[Line]:
        """The lines that have come. It is empty only once the source has ended."""
        with self._changed:
            # Waiting in short turns lets Ctrl-C through on every system.
            while not self._changed.wait_for(lambda: self._closed or self._lines, 0.5):
                pass
            self._changed.wait_for(lambda: self._closed or self._is_full(), _GATHERING)
            lines, self._lines, self._bytes = self._lines, [], 0
            self._changed.notify_all()
        return lines

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _is_full(self) -> bool:
        return len(self._lines) >= _MOST_LINES or self._bytes >= _MOST_BYTES


def _lines(source: Any) -> Iterator[Any]:
    if not isinstance(source, str | Path) and not hasattr(source, "readline"):
        yield from _listed(source)
        return
    try:
        with _opened(source) as file:
            count = 0
            while line := file.readline(_LONGEST_LINE + 1):
                count += 1
                if len(line) > _LONGEST_LINE:
                    raise InputError(f"Line {count} is longer than {_LONGEST_LINE:,} bytes.")
                yield line
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None


def _opened(source: Any) -> Any:
    if source == "-":
        stdin: Any = sys.stdin.buffer
        # Python aborts at its exit if a thread still waits in the buffer of standard input.
        return nullcontext(io.BufferedReader(stdin.raw) if hasattr(stdin, "raw") else stdin)
    return Path(source).open("rb") if isinstance(source, str | Path) else nullcontext(source)
