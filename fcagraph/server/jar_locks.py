"""A lock file lists the jars of one Neo4j release, each with its SHA-256 sum."""

import hashlib
from pathlib import Path
from typing import NamedTuple


class Jar(NamedTuple):
    sha256: str
    path: str  # within a Maven repository

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def read_lock(lock: Path) -> list[Jar]:
    return [Jar(*line.split()) for line in lock.read_text(encoding="ascii").splitlines()]


def sha256_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None
