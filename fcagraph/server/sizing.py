"""How much memory the server gets."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fcagraph.errors import InputError

MB = 1 << 20
GB = 1 << 30

# Where a container sees its own limit, under control groups 2 and 1.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Memory(NamedTuple):
    """Upper bounds in bytes. The server takes either only as it needs it."""

    heap: int
    page_cache: int


def share_of(total: int) -> Memory:
    """The defaults, which leave most of a small machine to the process that builds the lattice."""
    return Memory(
        heap=min(max(total // 4, 512 * MB), 16 * GB) // MB * MB,
        page_cache=min(max((total - 4 * GB) // 4, 128 * MB), 32 * GB) // MB * MB,
    )


def choose(heap: str | None, page_cache: str | None) -> Memory:
    """The sizes given, else those in the environment, else a share of the machine."""
    default = share_of(_total())
    heap = heap or os.environ.get("FCAGRAPH_HEAP")
    page_cache = page_cache or os.environ.get("FCAGRAPH_PAGE_CACHE")
    return Memory(
        _parse(heap, "heap (FCAGRAPH_HEAP)", 128) if heap else default.heap,
        _parse(page_cache, "page cache (FCAGRAPH_PAGE_CACHE)", 8)
        if page_cache
        else default.page_cache,
    )


def _total() -> int:
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # No such file, or "max".
            limits.append(int(Path(path).read_text()))
    return min(limits)


def _parse(text: str, what: str, least_mb: int) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])(?:i?b)?", text.strip().lower())
    if not match:
        raise InputError(f"The {what} must be a size such as 512m or 4g, not {text!r}.")
    megabytes = int(float(match[1]) * (1024 if match[2] == "g" else 1))
    most_mb = _total() // MB
    if not least_mb <= megabytes <= most_mb:
        raise InputError(
            f"The {what} must be between {least_mb}m and this machine's {most_mb}m, not {text}."
        )
    return megabytes * MB
