"""Find the context that was committed, when the graph's may have been changed in Cypher."""

from contextlib import suppress
from typing import NamedTuple

from fcagraph.core.ids import concept_id
from fcagraph.edits import checkpoint
from fcagraph.errors import StoreError
from fcagraph.lattice.definition import Definition
from fcagraph.store.connection import Runner
from fcagraph.store.header import Header
from fcagraph.store.snapshots import history_of, read_graph


class Recovery(NamedTuple):
    """The committed revision if `restored`, and otherwise the nearest that can be found."""

    definition: Definition
    damage: str  # how the graph's context differs, or nothing if it is the committed one
    restored: bool


def recover(runner: Runner, header: Header) -> Recovery:
    found = read_graph(runner, header)
    best, exact = found.definition, False
    # Someone may have deleted revisions too.
    with suppress(StoreError):
        best, exact = _from_history(runner, header, found.definition)
    if not exact and not (found.agrees(best) and _rows_match_concepts(runner, best)):
        return Recovery(best, _unknown_damage(header, best), restored=False)
    if difference := best.difference_to(found.definition):
        return Recovery(best, str(difference), restored=True)
    return Recovery(found.definition, "", restored=True)


def _from_history(runner: Runner, header: Header, found: Definition) -> tuple[Definition, bool]:
    """What the history says, and whether it has a checkpoint, which makes that exact."""
    latest = runner.run("store/checkpoint").values()
    first = latest[0][0] if latest else 1
    later = [it.difference for it in history_of(runner)(first + 1, header.info.revision)]
    if latest:
        return checkpoint.replay(checkpoint.decode(latest[0][1]), later), True
    back = [difference.reversed() for difference in reversed(later)]
    return checkpoint.replay(found, [*back, *later]), False


def _rows_match_concepts(runner: Runner, definition: Definition) -> bool:
    """Crosses that were moved leave the counts as they were, but not the objects' own concepts."""
    rows = dict(definition.context.rows())
    return all(
        name in rows and (sorted(rows[name]) == intent or concept_id(rows[name]) == id)
        for name, id, intent in runner.run("store/own_concepts")
    )


def _unknown_damage(header: Header, left: Definition) -> str:
    info, context = header.info, left.context
    counts = (
        ("objects", len(context.objects), info.objects),
        ("attributes", len(context.attributes), info.attributes),
        ("crosses", context.incidences, info.incidences),
    )
    changes = [f"{now:,} {noun} for {then:,}" for noun, now, then in counts if now != then]
    return f"it has {' and '.join(changes)}" if changes else "its crosses do not fit its concepts"
