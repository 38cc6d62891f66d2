"""The driver: transactions, retries, and Neo4j's errors told as ours."""

import logging
import random
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions as failures

from fcagraph.errors import InputError, StoreError
from fcagraph.server import Server
from fcagraph.store.queries import statement
from fcagraph.store.target import Target

Result = TypeVar("Result")

# The driver logs each broken connection, which Python would print. Our errors say it better.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

# Every write transaction has a timeout, so that a client that sleeps cannot keep its locks.
TIMEOUT_SECONDS = 60.0
# How long to keep trying: for a lock that others hold, and for a server that went away.
_BUSY_SECONDS, _GONE_SECONDS = 900, 20
_DRIVER_ERRORS = (failures.Neo4jError, failures.DriverError)
_GONE = (failures.ServiceUnavailable, failures.SessionExpired, failures.DatabaseUnavailable)


class OutOfHeapError(StoreError):
    """A transaction that the server has too little memory for."""


class UnreachableError(StoreError):
    """A server that does not answer."""


def _send(
    channel: neo4j.Session | neo4j.Transaction, query: str, parameters: dict[str, Any]
) -> neo4j.Result:
    try:
        return channel.run(query, parameters)
    except UnicodeEncodeError as error:
        raise InputError(f"The text {error.object[:80]!r} is not valid Unicode.") from None
    except OverflowError:
        raise InputError("A number is too large for Neo4j, whose integers have 64 bits.") from None


@contextmanager
def _interruptible(session: neo4j.Session) -> Iterator[None]:
    """Let Ctrl-C end a running query, for which closing the session would wait."""
    try:
        yield
    except KeyboardInterrupt:
        # Told that it was cancelled, a session drops its connection, and the server rolls back.
        session.__exit__(CancelledError, CancelledError(), None)  # type: ignore[no-untyped-call]
        raise


class Runner:
    """Runs the queries in `cypher/`, in a transaction or each by itself."""

    def __init__(self, channel: neo4j.Session | neo4j.Transaction, **bound: Any) -> None:
        self.channel, self._bound = channel, bound

    def bind(self, **parameters: Any) -> "Runner":
        """A runner that adds these parameters to every query."""
        return Runner(self.channel, **self._bound | parameters)

    def run(self, query: str, /, **parameters: Any) -> neo4j.Result:
        return _send(self.channel, statement(query), self._bound | parameters)

    def rows(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        return [dict(record) for record in self.run(query, **parameters)]

    def value(self, query: str, /, **parameters: Any) -> Any:
        """The first value of the only row, or None if there is no row."""
        values = self.run(query, **parameters).value()
        return values[0] if values else None

    def counters(self, query: str, /, **parameters: Any) -> neo4j.SummaryCounters:
        return self.run(query, **parameters).consume().counters


class Connection:
    """One database of one server. Threads may share it."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._driver = self._open()
        try:
            with self._translated():
                self._driver.verify_connectivity()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    @cached_property
    def place(self) -> str:
        """The database and the server, for messages."""
        database = self._target.database or self.read(
            lambda runner: runner.run("store/ping").consume().database
        )
        return f"database {database!r} at {self._target.uri}"

    def read(self, work: Callable[[Runner], Result]) -> Result:
        """Run `work`, each of its queries in a read transaction that waits for the one before."""

        def attempt() -> Result:
            with self._session(neo4j.READ_ACCESS) as session, _interruptible(session):
                return work(Runner(session))

        return self._retried(attempt)

    def write(self, work: Callable[[Runner], Result], timeout: float = TIMEOUT_SECONDS) -> Result:
        """Run `work` in one transaction. It runs again after a passing fault, even one that hid
        the commit's outcome, so it must notice if it has been done already."""

        def attempt() -> Result:
            with (
                self._session() as session,
                session.begin_transaction(timeout=timeout) as tx,
                _interruptible(session),
            ):
                return work(Runner(tx))

        return self._retried(attempt)

    def ask(
        self, query: str, parameters: dict[str, Any], take: Callable[[neo4j.Result], Result]
    ) -> Result:
        """Run a user's query in a read transaction, which is never committed."""

        def attempt() -> Result:
            # Closing the session rolls the transaction back.
            with self._session(neo4j.READ_ACCESS) as session, _interruptible(session):
                return take(_send(session.begin_transaction(), query, parameters))

        return self._retried(attempt)

    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self._target.database,
            default_access_mode=mode,
            bookmark_manager=self._bookmarks,
            fetch_size=20_000,
            disable_auto_commit_retries=True,
        )

    def _open(self) -> neo4j.Driver:
        if self._target.uri.lower().startswith("http"):
            raise InputError(
                f"{self._target.uri!r} is a web address. fcagraph needs the server's Bolt address, "
                "such as bolt://localhost:7687 or neo4j+s://example.com."
            )
        try:
            return neo4j.GraphDatabase.driver(
                self._target.uri,
                auth=self._target.auth,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (failures.ConfigurationError, ValueError):
            raise InputError(
                f"{self._target.uri!r} is not a Neo4j address such as bolt://localhost:7687 or "
                "neo4j+s://example.com."
            ) from None

    def _retried(self, attempt: Callable[[], Result]) -> Result:
        first_failure, pause = None, 0.01
        with self._translated():
            while True:
                try:
                    return attempt()
                except _DRIVER_ERRORS as error:
                    first_failure = first_failure or time.monotonic()
                    waited = time.monotonic() - first_failure
                    if isinstance(error, _GONE) and waited < _GONE_SECONDS:
                        self._revive()
                    elif not _is_contention(error) or waited > _BUSY_SECONDS:
                        raise
                time.sleep(pause * random.uniform(0.5, 1.5))
                pause = min(2 * pause, 1)

    def _revive(self) -> None:
        """Start the managed server again if it was killed. It may come back on another port."""
        if self._target.managed and (endpoint := Server().start()).uri != self._target.uri:
            self.close()
            self._target = Target(endpoint.uri, endpoint.auth, self._target.database, managed=True)
            self._driver = self._open()
            with suppress(AttributeError):
                del self.place

    @contextmanager
    def _translated(self) -> Iterator[None]:
        uri = self._target.uri
        try:
            yield
        except failures.AuthError:
            raise StoreError(
                f"Neo4j at {uri} refused the user name or password. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except _GONE as error:
            raise UnreachableError(
                f"Neo4j at {uri} does not answer. Check that it runs and that the address is "
                "right, or unset NEO4J_URI to use the managed server."
            ) from error
        except failures.Neo4jError as error:
            kind = OutOfHeapError if "Memory" in _code(error) else StoreError
            hint = next((hint for code, hint in _HINTS.items() if code in _code(error)), "")
            message = str(error.message).strip()
            message = f"{message.rstrip('.')}. {hint}" if hint else message
            raise kind(f"Neo4j at {uri} refused: {message}") from error
        except failures.DriverError as error:
            raise StoreError(f"Cannot use Neo4j at {uri}: {error}") from error


_FULL_DISK = "Its disk may be full: free some space, and run this again."
_HINTS = {
    "DatabaseNotFound": "Check --database and NEO4J_DATABASE.",
    "Memory": "Give the server a larger heap.",
    "TransactionLogError": _FULL_DISK,
    "TransactionStartFailed": _FULL_DISK,
    "AccessMode": "Queries here are read-only; edits go through the other commands.",
}


def _code(error: Exception) -> str:
    return getattr(error, "code", None) or ""


def _is_contention(error: failures.Neo4jError | failures.DriverError) -> bool:
    """A deadlock, a long wait for a lock, or a change of leader."""
    code = _code(error)
    return "LockAcquisitionTimeout" in code or (
        error.is_retryable() and not isinstance(error, _GONE) and "Memory" not in code
    )
