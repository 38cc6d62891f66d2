"""Files that are written whole or not at all."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from fcagraph.errors import InputError
from fcagraph.formats.overwrite import check_overwrite, note_written

FilePath = str | os.PathLike[str]


def format_suffix(path: FilePath) -> str:
    """The suffix that names the format: `.csv` for `a.CSV` and for `a.csv.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def atomic_write(path: FilePath, yes: bool) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block has ended without an error.

    A name that ends in `.gz` is compressed. A file that is replaced keeps its permissions.
    Without `yes`, only a file of our own is replaced.
    """
    target = Path(os.path.realpath(Path(path).expanduser()))
    temporary = target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        with temporary.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            with ExitStack() as stack:
                if Path(path).suffix.lower() == ".gz":
                    yield cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, file, 0)))
                else:
                    yield file
            file.flush()
            os.fsync(file.fileno())
        if not yes:
            check_overwrite(target, temporary)
        temporary.replace(target)
        note_written(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def atomic_text(path: FilePath, yes: bool) -> Iterator[TextIO]:
    """As `atomic_write`, for UTF-8 text whose line ends are written as they are."""
    with atomic_write(path, yes) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()
