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


class State(TypedDict, total=False):
    pid: int | None  # Set only once the database has answered.
    log_size: int  # When the database last answered.
    port: int
    browser_port: int  # Kept, since the web browser files saved queries under the address.
    browser: bool
    heap: int
    page_cache: int


class Home:
    """Neo4j's home: a private folder inside FCAGRAPH_HOME, which may hold other things."""

    def __init__(self, parent: Path | None = None) -> None:
        self.path = (parent or data_folder()).expanduser().resolve() / "neo4j"
        self.data = self.path / "data"
        self.conf = self.path / "conf"
        self.log = self.path / "logs" / "console.log"
        self.password_file = self.path / "password"
        self.version_file = self.path / "version"
        self._state_file = self.path / "state.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the home if need be, and keep other commands out of it."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with exclusively(
            self.path / "lock", "Waiting for another command that is setting up Neo4j."
        ):
            yield

    def state(self) -> State:
        """What the last start noted. All of it can be found or chosen again, if it is lost."""
        try:
            return State(**json.loads(self._state_file.read_bytes()))  # type: ignore[typeddict-item]
        except (OSError, ValueError, TypeError):
            return State()

    def remember(self, changes: State) -> None:
        write_private(self._state_file, json.dumps(self.state() | changes))

    def browser_port(self) -> int | None:
        """The HTTP port, if the last start included Neo4j Browser."""
        state = self.state()
        return state["browser_port"] if state.get("browser") else None

    def password(self) -> str | None:
        return _read_line(self.password_file)

    def version(self) -> str | None:
        """The Neo4j version that the data belongs to."""
        return _read_line(self.version_file)

    def set_accounts_aside(self) -> None:
        """Make way for a new password. Neo4j keeps accounts, and no graph, in `system`."""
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
    """Replace a file in one step with one that only the user can read. Needs the home's lock."""
    draft = path.with_name(f"{path.name}.new")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    draft.replace(path)


@contextmanager
def exclusively(lock_file: Path, waiting: str) -> Iterator[None]:
    """Hold a lock that dies with its process, and say so if that takes a while."""
    import filelock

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
    """Tell a full disk or a forbidden folder in a sentence."""
    try:
        yield
    except OSError as error:
        raise ServerError(
            f"Cannot use {error.filename or folder}: {error.strerror or error}. "
            f"Mend that, or set {variable} to another folder."
        ) from error
