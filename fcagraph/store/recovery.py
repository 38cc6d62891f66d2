"""Find the context that was committed, even if someone has since changed the graph in Cypher."""

from contextlib import suppress
from typing import NamedTuple

from fcagraph.core.ids import concept_id
from fcagraph.edits import checkpoint
from fcagraph.edits.transition import replay
from fcagraph.errors import StoreError
from fcagraph.lattice.definition import Definition
from fcagraph.store.header import Header
from fcagraph.store.runner import Runner
from fcagraph.store.snapshots import history_of, read_graph
from fcagraph.store.statements import graph_reads, revisions


class Recovery(NamedTuple):
    """The committed definition if `restored` is true, and otherwise the nearest one to be found."""

    definition: Definition
    damage: str  # how the graph's context differs, or empty if it is the committed one
    restored: bool


def recover(runner: Runner, header: Header) -> Recovery:
    found = read_graph(runner, header)
    best, exact = found.definition, False
    # Someone may have deleted revisions too.
    with suppress(StoreError):
        best, exact = _from_history(runner, header, found.definition)
    if not exact and not (found.agrees(best) and _rows_match_concepts(runner, header, best)):
        return Recovery(best, _unknown_damage(header, best), restored=False)
    if difference := best.difference_to(found.definition):
        return Recovery(best, str(difference), restored=True)
    return Recovery(found.definition, "", restored=True)


def _from_history(runner: Runner, header: Header, found: Definition) -> tuple[Definition, bool]:
    """Rebuild the definition from the history, and say whether the result is exact.

    It is exact if the history has a checkpoint, which is a copy of the whole context. Without one,
    the edits are undone on the context that was `found` and then made again.
    """
    latest = revisions.checkpoint(runner, header.history_key, 1, header.info.revision)
    first = latest.number if latest else 1
    later = [it.difference for it in history_of(runner, header)(first + 1, header.info.revision)]
    if latest:
        return replay(checkpoint.decode(latest.checkpoint), later), True
    back = [difference.reversed() for difference in reversed(later)]
    return replay(found, [*back, *later]), False


def _rows_match_concepts(runner: Runner, header: Header, definition: Definition) -> bool:
    """Whether each object still has the attributes of its own concept.

    This notices crosses that were moved, which leave all the counts as they were.
    """
    rows = dict(definition.context.rows())
    return all(
        it.name in rows
        and (sorted(rows[it.name]) == it.intent or concept_id(rows[it.name]) == it.id)
        for it in graph_reads.own_concepts(runner, header.key)
    )


def _unknown_damage(header: Header, left: Definition) -> str:
    """Describe damage that the history cannot undo, as far as the counts show it."""
    info, context = header.info, left.context
    counts = (
        ("objects", len(context.objects), info.objects),
        ("attributes", len(context.attributes), info.attributes),
        ("crosses", context.incidences, info.incidences),
    )
    changes = [f"{now:,} {noun} for {then:,}" for noun, now, then in counts if now != then]
    return f"it has {' and '.join(changes)}" if changes else "its crosses do not fit its concepts"
