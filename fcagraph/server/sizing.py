"""Decide how much memory the server gets."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fcagraph.errors import InputError

MB = 1 << 20
GB = 1 << 30

# A container finds its memory limit in one of these files, for control groups version 2 or 1.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Sizes(NamedTuple):
    """The most memory that the server may use, in bytes. It takes only as much as it needs."""

    heap: int
    page_cache: int


def share_of(total: int) -> Sizes:
    """The defaults, which leave most of a small machine to the process that builds the lattice."""
    return Sizes(
        heap=min(max(total // 4, 512 * MB), 16 * GB) // MB * MB,
        page_cache=min(max((total - 4 * GB) // 4, 128 * MB), 32 * GB) // MB * MB,
    )


def choose(heap: str | None, page_cache: str | None) -> Sizes:
    """Take the given sizes, or else those in the environment, or else a share of the machine."""
    default = share_of(_total())
    heap = heap or os.environ.get("FCAGRAPH_HEAP")
    page_cache = page_cache or os.environ.get("FCAGRAPH_PAGE_CACHE")
    return Sizes(
        _parse(heap, "heap (FCAGRAPH_HEAP)", 128) if heap else default.heap,
        _parse(page_cache, "page cache (FCAGRAPH_PAGE_CACHE)", 8)
        if page_cache
        else default.page_cache,
    )


def _total() -> int:
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # The file may be missing, or say "max".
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
