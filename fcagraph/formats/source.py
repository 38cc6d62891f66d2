"""A path, standard input or an open file, as bytes and as text."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from fcagraph.core.quoting import quoted
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.formats.limits import MAX_BYTES, MAX_ROW_LENGTH, MAX_ROWS, check_limit
from fcagraph.formats.record import Report, at

Readable = str | os.PathLike[str] | IO[Any]

_FENCE = re.compile(r"\A```\w*(?=[\r\n])(.*[\r\n])```\s*\Z", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_BLOCK = 2**20


@dataclass
class Source:
    """`path` is without any `.gz`, and None for a stream that has no name."""

    data: bytes
    path: Path | None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""


def source_name(source: Readable) -> str:
    if isinstance(source, str) and source == "-":
        return "standard input"
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return str(name) if isinstance(name, str | os.PathLike) else "the stream"


def open_source(source: Readable) -> Source:
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(
            f"Give a path or an open file, not a {type(source).__name__}. "
            "Context.from_frame takes a frame, and Context.from_baskets a list of baskets."
        )
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    path = Path(name) if isinstance(name, str | os.PathLike) and source != "-" else None
    try:
        if source == "-":
            data = read_bounded(sys.stdin.buffer)
        elif isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            check_limit(path.stat().st_size, MAX_BYTES, "bytes")
            with path.open("rb") as file:
                data = read_bounded(file)
        else:
            data = read_bounded(source)
        if data.startswith(b"\x1f\x8b"):
            data = read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error) as error:
        raise InputError(f"It cannot be read: {getattr(error, 'strerror', '') or error}.") from None
    return Source(data, path.with_suffix("") if path and path.suffix.lower() == ".gz" else path)


def read_bounded(file: IO[Any] | gzip.GzipFile) -> bytes:
    # The buffer grows in place, where joining chunks would hold the data twice.
    data = io.BytesIO()
    while chunk := file.read(2**22):
        data.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_limit(data.tell(), MAX_BYTES, "bytes")
    return data.getvalue()


def decode(data: bytes, encoding: str | None, report: Report, usual: str | None = None) -> str:
    """The text in these bytes. Without an `encoding`, what is not Unicode is in the `usual` one."""
    try:
        encoding = encoding or _detect(data, usual, report)
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise at(line, f"This is not {encoding} text. Name its {option('encoding')}.") from None
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding {quoted(encoding or usual)}.") from None
    if (start := text[:4096]).count("\0") > max(2, len(start) // 8):
        raise InputError(
            "It is not text, xlsx or Parquet. If it is text, name its encoding, as in "
            f"{option('encoding', 'utf-16-le')}."
        )
    # This drops a byte-order mark, a DOS end-of-file mark, and a code fence from Markdown.
    return _FENCE.sub(r"\1", text.lstrip("\ufeff").removesuffix("\x1a"))


def _detect(data: bytes, usual: str | None, report: Report) -> str:
    # The two wide encodings match only after a byte-order mark. There is no threshold, because
    # tables of marks and phonetic signs look like noise to a model of prose.
    allowed = ["utf_8", "utf_32", "utf_16", "cp1252"]
    matches = from_bytes(
        data, cp_isolation=allowed, threshold=float("inf"), preemptive_behaviour=False
    )
    possible = {name for match in matches for name in match.could_be_from_charset}
    found = next((name for name in allowed[:3] if name in possible), usual or "cp1252")
    if found == "cp1252" != usual:
        word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", data.decode(found, "replace"))
        report.notice(
            f"It is not UTF-8, so it was read as Windows-1252, which gives "
            f"{quoted(word and word[0])}. If that is garbled, name its {option('encoding')}."
        )
    elif found != "utf_8":
        report.details.append(found.upper().replace("_", "-"))
    return found


def split_lines(text: str) -> list[str]:
    """Lines by any line end, and by nothing else that `str.splitlines` knows."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def line_blocks(text: str, most: int = MAX_ROWS) -> list[slice]:
    """Cut a text into runs of whole lines, which are split one at a time to save memory.

    Refuses more than `most` lines, and a line that is too long.
    """
    if len(text) > most:
        check_limit(count_lines(text), most, "rows")
    blocks, start = [], 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK, start + _BLOCK + MAX_ROW_LENGTH + 2)
        stop = end.end() if end else len(text)
        # Only a block's last line can be longer than a block.
        last = max(start, *(text.rfind(mark, start, start + _BLOCK) + 1 for mark in "\r\n"))
        check_limit((end.start() if end else stop) - last, MAX_ROW_LENGTH, "characters in a row")
        blocks.append(slice(start, stop))
        start = stop
    return blocks


def count_lines(text: str) -> int:
    returns = text.count("\r") - text.count("\r\n") if "\r" in text else 0
    return text.count("\n") + returns + (not text.endswith(("\r", "\n")))


def each_line(text: str, most: int = MAX_ROWS) -> Iterator[str]:
    """The lines of a whole file, within the limits."""
    return chain.from_iterable(split_lines(text[block]) for block in line_blocks(text, most))
