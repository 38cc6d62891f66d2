"""Send the queries of `cypher/` to Neo4j. The functions in `statements/` are its callers."""

from collections.abc import Callable
from typing import Any, TypeVar

import neo4j

from fcagraph.errors import InputError
from fcagraph.store.cypher_files import statement

T = TypeVar("T")


class Runner:
    """Runs queries through `channel`, which is the `run` method of a session or a transaction.

    Where a method takes `make`, it calls that with the columns of a row, in their order.
    """

    def __init__(self, channel: Callable[[str, dict[str, Any]], neo4j.Result]) -> None:
        self._channel = channel

    def send(self, text: str, parameters: dict[str, Any]) -> neo4j.Result:
        """Run any Cypher text."""
        try:
            return self._channel(text, parameters)
        except UnicodeEncodeError as error:
            raise InputError(f"The text {error.object[:80]!r} is not valid Unicode.") from None
        except OverflowError:
            raise InputError(
                "A number is too large for Neo4j, whose integers have 64 bits."
            ) from None

    def run(self, path: str, /, **parameters: Any) -> neo4j.Result:
        """Run the file at this path under `cypher/`. The rows arrive as they are read."""
        return self.send(statement(path), parameters)

    def rows(self, make: Callable[..., T], path: str, /, **parameters: Any) -> list[T]:
        return [make(*record) for record in self.run(path, **parameters)]

    def first(self, make: Callable[..., T], path: str, /, **parameters: Any) -> T | None:
        """The first row, or None if there is no row."""
        return next(iter(self.rows(make, path, **parameters)), None)

    def only(self, make: Callable[..., T], path: str, /, **parameters: Any) -> T:
        """The row of a query that always gives exactly one."""
        [row] = self.rows(make, path, **parameters)
        return row

    def counters(self, path: str, /, **parameters: Any) -> neo4j.SummaryCounters:
        """Run a query that gives no rows, and return Neo4j's counts of what it changed."""
        return self.run(path, **parameters).consume().counters
