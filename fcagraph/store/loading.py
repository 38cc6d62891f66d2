"""Store a lattice under a name, new or in use."""

from fcagraph.blueprint import Blueprint
from fcagraph.construction import construct_or_advise
from fcagraph.edits.difference import Difference, between
from fcagraph.edits.history import FIRST_MARKS, Entry, Head, Marks
from fcagraph.errors import DuplicateNameError
from fcagraph.reporting import Progress, counted
from fcagraph.store import leases
from fcagraph.store.connection import Connection, Runner
from fcagraph.store.header import Header, read_header
from fcagraph.store.publish import publish, staged
from fcagraph.store.reading import State, bound, read_head, read_revision
from fcagraph.table import whole_table


def load(
    connection: Connection,
    name: str,
    blueprint: Blueprint,
    replace: bool,
    yes: bool,
    progress: Progress,
) -> State:
    def occupant() -> Header | None:
        header = connection.read(lambda runner: read_header(runner, name))
        if header and not replace:
            raise DuplicateNameError(
                f"There already is a lattice {name!r} in {connection.place}. "
                "--replace replaces it, sync brings it up to date, and --name picks another name."
            )
        if header and not yes:
            attached = connection.read(lambda runner: leases.count_attached(bound(runner, header)))
            leases.refuse_if_attached(attached, f"Replacing {name!r} in {connection.place}")
        return header

    def read_state(runner: Runner, header: Header) -> State:
        return State(header, read_head(runner, header))

    # Once before the work, to refuse early, and once more at the last moment.
    occupant()
    table = whole_table(blueprint, construct_or_advise(blueprint, progress))
    size, context = (len(table.concepts.ids), len(table.concepts.lower)), blueprint.context
    with staged(connection, table, progress) as key:
        while True:
            if occupant():
                old, earlier = read_revision(connection, name, read_state)
                revision, difference = earlier.revision + 1, between(earlier.blueprint, blueprint)
                entry = Entry(f"replace: {difference}", difference, Marks(revision, revision))
            else:
                objects = counted(len(context.objects), "object")
                summary = f"load {objects} and {counted(len(context.attributes), 'attribute')}"
                old, revision, entry = None, 1, Entry(summary, Difference(), FIRST_MARKS)
            head = Head(blueprint, revision, *size, entry.marks)
            if header := publish(connection, name, key, old, head, entry, progress):
                return State(header, head)
