"""List the lattices of a database, and find one by its name."""

from typing import Any

from fcagraph.core.consent import Attachments
from fcagraph.core.names import Spelling
from fcagraph.core.reporting import log
from fcagraph.errors import StoreError
from fcagraph.lattice.concepts import Info
from fcagraph.store import attachments
from fcagraph.store.connection import Connection
from fcagraph.store.header import Header, read_header
from fcagraph.store.runner import Runner
from fcagraph.store.snapshots import read_revision, unknown_lattice
from fcagraph.store.statements import lattices


def list_lattices(connection: Connection) -> list[Info]:
    """List the lattices. One that is stored in a newer format is left out, with a warning."""

    def read(runner: Runner) -> list[dict[str, Any]]:
        earlier, rows = None, lattices.headers(runner)
        # A single read may see half of a commit. Two reads in a row that agree have not.
        while rows != earlier:
            earlier, rows = rows, lattices.headers(runner)
        return rows

    infos = []
    for row in connection.read(read):
        try:
            infos.append(Header.parse(row).info)
        except StoreError as error:
            log.warning("%s", error)
    return infos


def spelt(connection: Connection, name: str) -> tuple[str, bool]:
    """Return the name as it is stored, or as it would be stored, and whether it is in use."""
    rows = connection.read(lattices.headers)
    names = {str(row.get("name")) for row in rows}
    name = Spelling(names).of(name)
    return name, name in names


def find(connection: Connection, name: str) -> Header:
    def read(runner: Runner) -> Header:
        if header := read_header(runner, name) or read_header(runner, spelt(connection, name)[0]):
            return header
        raise unknown_lattice(connection, runner, name)

    return connection.read(read)


def count_attachments(connection: Connection, name: str) -> Attachments:
    return read_revision(connection, name, attachments.on_lattice)
