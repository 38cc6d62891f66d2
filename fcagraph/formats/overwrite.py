"""Which files an export may replace without being told to.

A file is ours from the moment that we write it until someone changes it or loads it. A .cxt file
has no place for a mark, and no mark would show a later change. So a note in the user's data folder
holds the digest of each file written, or says that the file is a source.
"""

import gzip
import hashlib
import os
import zipfile
from contextlib import suppress
from pathlib import Path

from fcagraph.core.folders import data_folder
from fcagraph.core.wording import option
from fcagraph.errors import ConfirmationError

_SOURCE = "source"
# Without a note, as on another machine, one of these near its start shows that we wrote a file.
_MARKS = (
    b'"objects \\ attributes"',
    b"<is><t>objects \\ attributes</t></is>",
    b'{"format":"fcagraph",',
    b"id,support,intent,attributes,objects,upper,parent,label\r\n",
    b"id,parent,label,support,depth,degree,kind\r\n",
    b'<key id="treeLabel" for="node"',
    b"node [shape=box, style=rounded];\n",
)


def note_source(path: Path | None) -> None:
    """Remember that a lattice was read from this file."""
    if path is not None:
        _write_note(path, _SOURCE)


def note_written(path: Path) -> None:
    _write_note(path, _digest(path))


def check_overwrite(path: Path, replacement: Path) -> None:
    """Refuse to put `replacement` in the place of `path` if something could be lost."""
    if not path.exists() or not path.stat().st_size:
        return
    note, digest = None, _digest(path)
    with suppress(OSError):
        note = _note(path).read_text("ascii")
    if digest in (note, _digest(replacement)) or (note is None and _is_marked(path)):
        return
    reasons = {
        None: "fcagraph did not write it",
        _SOURCE: "a lattice was read from it",
    }
    reason = reasons.get(note, "it has changed since fcagraph wrote it")
    raise ConfirmationError(
        f"This would overwrite {path}, and {reason}. "
        f"Choose another name, or give {option('yes', True)}."
    )


def _note(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]
    return data_folder() / "files" / name


def _write_note(path: Path, text: str) -> None:
    # The notes are a help, so a home that cannot be written must not stop a load or an export.
    with suppress(OSError):
        note = _note(path)
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.write_text(text, "ascii")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_marked(path: Path) -> bool:
    start = b""
    with (
        suppress(OSError, EOFError, KeyError, zipfile.BadZipFile),
        gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file,
    ):
        start = file.read(200)
        if start.startswith(b"PK"):
            with zipfile.ZipFile(file) as book, book.open("xl/worksheets/sheet1.xml") as sheet:
                start = sheet.read(2000)
    return any(mark in start for mark in _MARKS)
