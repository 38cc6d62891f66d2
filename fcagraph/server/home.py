"""The folder of one managed server, and what is remembered there."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from fcagraph.core.folders import data_folder
from fcagraph.core.reporting import log
from fcagraph.errors import ServerError


class LastStart(TypedDict, total=False):
    """What was noted about the server when it was last started."""

    pid: int | None  # This is set only once the database has answered.
    log_size: int  # The size of the console log when the database last answered.
    port: int
    browser_port: int  # It is reused, since web browsers keep saved queries by address.
    browser: bool
    heap: int
    page_cache: int


class Home:
    """Neo4j's home, which is a private folder inside FCAGRAPH_HOME."""

    def __init__(self, parent: Path | None = None) -> None:
        self.path = (parent or data_folder()).expanduser().resolve() / "neo4j"
        self.data = self.path / "data"
        self.conf = self.path / "conf"
        self.log = self.path / "logs" / "console.log"
        self.password_file = self.path / "password"
        self.version_file = self.path / "version"
        self._last_start_file = self.path / "state.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the home if need be, and keep other commands out of it."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with exclusively(
            self.path / "lock", "Waiting for another command that is setting up Neo4j."
        ):
            yield

    def last_start(self) -> LastStart:
        """Read the notes of the last start. If they are lost, all can be found or chosen again."""
        try:
            return LastStart(**json.loads(self._last_start_file.read_bytes()))  # type: ignore[typeddict-item]
        except (OSError, ValueError, TypeError):
            return LastStart()

    def remember(self, changes: LastStart) -> None:
        write_private(self._last_start_file, json.dumps(self.last_start() | changes))

    def browser_port(self) -> int | None:
        """The HTTP port, if the last start included Neo4j Browser."""
        last = self.last_start()
        return last["browser_port"] if last.get("browser") else None

    def password(self) -> str | None:
        return _read_line(self.password_file)

    def version(self) -> str | None:
        """The Neo4j version that the data belongs to."""
        return _read_line(self.version_file)

    def set_accounts_aside(self) -> None:
        """Move the `system` database away, so that Neo4j accepts a new first password.

        That database holds the accounts, and none of the graph.
        """
        if not (self.data / "databases" / "system").exists():
            return
        backup = self.path / f"accounts-{time.strftime('%Y%m%d-%H%M%S')}"
        backup.mkdir()
        for part in ("transactions", "databases"):
            with suppress(FileNotFoundError):
                (self.data / part / "system").rename(backup / part)
        log.warning(f"The password was lost, so there is a new one in {self.password_file}.")

    def log_size(self) -> int:
        return self.log.stat().st_size if self.log.exists() else 0

    def is_full(self) -> bool:
        return shutil.disk_usage(self.path).free < 32 << 20

    def data_size(self) -> int:
        size = 0
        for path in self.data.rglob("*"):
            with suppress(FileNotFoundError):  # A running server prunes its logs.
                size += path.stat().st_size if path.is_file() else 0
        return size


def _read_line(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").strip() or None
    except FileNotFoundError:
        return None


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, so that only the user can read it. Hold the home's lock."""
    draft = path.with_name(f"{path.name}.new")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    draft.replace(path)


@contextmanager
def exclusively(lock_file: Path, waiting: str) -> Iterator[None]:
    """Hold a lock that is released if the process dies. Log `waiting` if others have it long."""
    import filelock  # This takes about 20 ms, and reaching a running server needs no lock.

    lock = filelock.FileLock(lock_file)
    try:
        lock.acquire(timeout=2)
    except filelock.Timeout:
        log.info(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def disk_errors(folder: Path, variable: str) -> Iterator[None]:
    """Turn a full disk or a forbidden folder into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise ServerError(
            f"Cannot use {error.filename or folder}: {error.strerror or error}. "
            f"Mend that, or set {variable} to another folder."
        ) from error
