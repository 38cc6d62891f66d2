"""Delete a lattice and its history."""

from fcagraph.core.consent import Consent
from fcagraph.core.reporting import Progress
from fcagraph.lattice.concepts import Info
from fcagraph.store import attachments, catalog, leases
from fcagraph.store.connection import Connection
from fcagraph.store.header import lock_header
from fcagraph.store.runner import Runner
from fcagraph.store.statements import lattices


def drop(connection: Connection, name: str, consent: Consent, progress: Progress) -> Info:
    """Free the name in one small transaction, and then delete the nodes in batches."""
    dropped = catalog.find(connection, name)
    name = dropped.name
    if "attachments" not in consent.lifted:
        lost = catalog.count_attachments(connection, name)
        attachments.guard(consent, f"Dropping {name!r} from {connection.place}", lost)

    def switch(runner: Runner) -> None:
        nonlocal dropped
        header = lock_header(runner, name)
        # Another writer may have dropped it, and even have given its name to a new lattice.
        if header and header.history_key == dropped.history_key:
            dropped = header
            for key in (header.key, header.history_key):
                leases.take(runner, key, abandoned=True)
            lattices.delete_lattice(runner, name)

    connection.write(switch)
    leases.sweep_after(f"{name!r} was dropped", connection, progress)
    return dropped.info
