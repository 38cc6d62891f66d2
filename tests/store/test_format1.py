"""What the first release stored opens, edits and undoes."""

import base64
import json
from datetime import datetime
from pathlib import Path

import pytest
from reference import Reference
from stored import stored_picture

from fcagraph import Context, Lattice
from fcagraph.errors import ConfirmationError, InputError

FILES = Path(__file__).parent / "format1"
PARSERS = {"difference": base64.b64decode, "time": datetime.fromisoformat}


@pytest.fixture
def old(store, graph, name):
    """Puts the stored graph into Neo4j, and gives its lattices by the end of their names."""
    store.load(name, Context({}))  # This makes the indexes, as the first release did.
    saved = json.loads((FILES / "graph.json").read_text())
    nodes = [
        [label, {key: PARSERS.get(key, lambda it: it)(it) for key, it in values.items()}]
        for label, values in saved["nodes"]
    ]
    for label, values in nodes:
        if label == "ConceptLattice":
            values["name"] = values["name"].replace("format1", name)
    graph(
        "UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1] WITH collect(n) AS made "
        "UNWIND $relationships AS it WITH made[it[0]] AS start, it[1] AS type, made[it[2]] AS end "
        "CREATE (start)-[:$(type)]->(end)",
        nodes=nodes,
        relationships=saved["relationships"],
    )
    return lambda ending: store[f"{name}-{ending}"]


def test_every_old_revision_can_be_read(old):
    people = old("people")
    past = [people.at(number) for number in range(1, people.revision + 1)]
    assert past[0].context == people.read(FILES / "people.csv")
    assert past[-1].context == Context.read(FILES / "people.json")
    assert past[0].diff(people).difference.renamed_attributes == {"team=a": "red team"}
    for state in past:
        assert list(state) == list(Lattice.build(state.context, order=state.definition.pinned))
        people.revert(state.revision)
        assert people.context == state.context and people.verify()


def test_scales_renames_and_history(old, store, graph, tmp_path):
    people, backup = old("people"), json.loads((FILES / "people.json").read_text())
    assert people.verify() and people.context == Context.read(FILES / "people.json")
    assert people.reading == backup["reading"] == Lattice.restore(FILES / "people.json").reading
    (more := tmp_path / "more.csv").write_text(
        "name,team,age,size,smokes,tags,joined,pin\nflo,a,60,M,yes,x;z,2024-01-01,5555\n"
    )
    people.add_objects(people.read(more))
    assert set(people.context.intent("flo")) == {
        *("red team", "age>=45", "size>=S", "size>=M", "smokes", "tags=x", "joined>=2021-01-01")
    }
    for _ in range(5):
        people.undo()
    with pytest.raises(InputError, match="nothing to undo"):
        people.undo()
    first = people.read(FILES / "people.csv")
    assert stored_picture(graph, people.name, first) == Reference(first).picture()
    assert not people.sync(first)
    assert store.load(people.name, FILES / "people.csv", replace=True).revision == 13


def test_an_iceberg_with_a_pinned_order(old, store, name):
    iceberg = old("iceberg")
    restored = store.load(f"{name}-copy", FILES / "iceberg.json")
    assert iceberg.verify() and iceberg.attribute_order[0] == "jam"
    assert (restored.tree(), restored.info().min_support) == (iceberg.tree(), 2)
    change = iceberg.sync(iceberg.read(FILES / "baskets.csv"), allow="discard")
    assert change.summary == "sync: remove object '6'"
    assert iceberg.undo() and iceberg.tree() == restored.tree()


def test_pairs_and_a_replace_that_changed_nothing(old):
    grants = old("grants")
    assert not grants.sync(grants.read(FILES / "grants.csv"))
    grants.undo()
    assert grants.context == Context({"old": ["thing"]}) and grants.verify()


def test_a_query_runs_again_unless_it_came_from_a_backup(old):
    assert not old("query").sync()
    with pytest.raises(ConfirmationError, match="UNWIND"):
        old("restored").sync(yes=True)
