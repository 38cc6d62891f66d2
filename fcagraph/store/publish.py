"""All or nothing for large writes: stage a lattice under a fresh key, then switch to it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fcagraph.edits.history import Entry, Head
from fcagraph.errors import FcaGraphError, StoreError
from fcagraph.reporting import Progress, log
from fcagraph.store import leases
from fcagraph.store.bulk import BulkWriter
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header, has_landed, lock_header, settled, write_revision
from fcagraph.store.nodes import expect
from fcagraph.store.queries import names_in
from fcagraph.table import Table


def new_key() -> str:
    """Short, since every node and index entry holds it."""
    return secrets.token_hex(6)


@contextmanager
def staged(connection: Connection, table: Table, progress: Progress) -> Iterator[str]:
    """Write the lattice and yield its key. Unless it is published, it is cleared away again."""
    _ensure_schema(connection)
    leases.sweep_expired(connection, progress)
    key = new_key()
    connection.write(lambda runner: leases.take(runner, key, abandoned=False))
    try:
        _write(BulkWriter(connection, key, table), progress)
        yield key
    except BaseException as error:
        # If this fails too, the lease runs out by itself.
        with suppress(FcaGraphError):
            leases.give_up(connection, key)
            if not isinstance(error, KeyboardInterrupt):
                leases.sweep_expired(connection, progress)
        raise
    with suppress(FcaGraphError):
        leases.give_up(connection, key)
        leases.sweep_expired(connection, progress)


def _write(writer: BulkWriter, progress: Progress) -> None:
    try:
        writer.write(progress)
    except StoreError as error:
        if error.__cause__ is None:
            raise
        # Neo4j's own words, such as on a batch that slept past its timeout, do not say this.
        raise type(error)(f"{error} Nothing was stored.") from error


def publish(
    connection: Connection,
    name: str,
    key: str,
    old: Header | None,
    head: Head,
    entry: Entry,
    progress: Progress,
) -> Header | None:
    """Switch the name from `old` to the staged key. None if the name no longer holds `old`."""
    context, operation = head.blueprint.context, new_key()
    position = max(len(context.objects), len(context.attributes))
    header = Header.of(name, head, key, old.history_key if old else new_key(), position)

    def switch(runner: Runner) -> Header | None:
        runner = runner.bind(name=name, key=key)
        if lock_header(runner, name) != old:
            return header if has_landed(runner, header, operation) else None
        leases.renew(runner, key)
        counts = runner.run("store/count_nodes").values()[0]
        expect(counts, [head.concepts, len(context.objects), len(context.attributes)])
        if old is not None:
            leases.take(runner, old.key, abandoned=True)
        elif not runner.value("store/create_lattice"):
            return None
        write_revision(runner, header, entry, operation, head.blueprint.settings["reading"])
        ends = {"top": head.blueprint.top_id, "bottom": head.blueprint.bottom_id}
        runner.counters("store/write_ends", oldKey=old and old.key, **ends)
        runner.counters("store/lease_end")
        return header

    if not settled(connection, name, switch):
        return None
    sweep_after(f"revision {head.revision} of {name!r} was committed", connection, progress)
    return header


def sweep_after(done: str, connection: Connection, progress: Progress) -> None:
    """Clear away the old nodes. If that is cut short, say that what is `done` stands."""
    later = "A later write clears the old nodes away."
    try:
        leases.sweep_expired(connection, progress)
    except KeyboardInterrupt:
        log.warning("Interrupted, but %s. %s", done, later)
        raise
    except FcaGraphError as error:
        log.warning("%s But %s. %s", error, done, later)


def _ensure_schema(connection: Connection) -> None:
    present = connection.read(lambda runner: runner.value("store/schema_present"))
    missing = [name for name in names_in("schema") if f"fcagraph_{name}" not in present]

    def create(runner: Runner) -> None:
        for name in missing:
            runner.counters(f"schema/{name}")

    def wait(runner: Runner) -> None:
        for name in missing:
            runner.counters("store/await_index", name=f"fcagraph_{name}")

    if missing:
        connection.write(create)
        connection.read(wait)
