"""What users put on our nodes lasts as long as the object, attribute or concept does."""

import json

import pytest
from reference import paper_context
from stored import strays

from fcagraph import Context
from fcagraph.errors import ConfirmationError, InputError

MARK_ALL = """
MATCH (l:ConceptLattice {name: $name})
MATCH (n:FormalObject|FormalAttribute|FormalConcept {latticeKey: l.key})
WITH n, coalesce(n.name, reduce(text = '#', a IN n.intent | text + a)) AS was
SET n:Checked:`odd ``label`, n.was = was, n.`odd key` = [date('2020-01-02')], n.unique = $name + was
CREATE (n)<-[:`ABOUT it` {was: was}]-(:Note {of: $name})
"""
MARKS = """
MATCH (l:ConceptLattice {name: $name})
MATCH (n:Checked:`odd ``label` {latticeKey: l.key})<-[r:`ABOUT it`]-(:Note {of: $name})
WHERE r.was = n.was AND n.`odd key` = [date('2020-01-02')] AND n.unique = $name + n.was
RETURN n.was, coalesce(n.name, reduce(text = '#', a IN n.intent | text + a))
"""
OBJECT = "MATCH (l:ConceptLattice {name: $name}) MATCH (o:FormalObject {latticeKey: l.key}) "


@pytest.fixture(scope="module", autouse=True)
def constraint(graph):
    graph("CREATE CONSTRAINT test_unique FOR (n:Checked) REQUIRE n.unique IS UNIQUE")
    yield
    graph("DROP CONSTRAINT test_unique")


@pytest.fixture(params=["in place", "anew"])
def marked(request, store, graph, name, monkeypatch):
    lattice = store.load(name, paper_context())
    graph(MARK_ALL, name=name)
    if request.param == "anew":
        monkeypatch.setattr("fcagraph.store.editing._HUGE", -1)
    yield lattice
    graph("MATCH (n:Note {of: $name}) DETACH DELETE n", name=name)


def marks(graph, name):
    rows = graph(MARKS, name=name)
    assert len(dict(rows)) == len(rows)
    return dict(rows)


def test_they_follow_their_nodes_through_edits_and_replaces(marked, store, graph, name):
    before = marks(graph, name)
    assert len(before) == 4 + 5 + 10
    rows = dict(paper_context().rows())
    store.load(name, Context({"0": ["a", "c"], **rows}), replace=True)
    assert marks(graph, name) == before
    marked.rename("d", "z")
    marked.rename("4", "four")
    renamed = {was: now.replace("d", "") + "z" * ("d" in now) for was, now in before.items()}
    assert marks(graph, name) == renamed | {"4": "four"}
    assert marked.verify() and strays(graph) == 0


def test_relationships_between_our_nodes_stay_even_with_our_types(marked, graph, name):
    pair = OBJECT + "WHERE o.name = '1' MATCH (p:FormalObject {latticeKey: l.key, name: '2'}) "
    graph(pair + "CREATE (o)-[:HAS {since: 1}]->(p), (p)-[:LIKES {since: 2}]->(p)", name=name)
    marked.add_object("5", "a")
    found = pair + "MATCH (o)-[a:HAS]->(p)-[b:LIKES]->(p) RETURN a.since, b.since"
    assert graph(found, name=name) == [[1, 2]]


def test_what_would_go_is_counted_and_needs_consent(marked, graph, name, caplog):
    before = marks(graph, name)
    dry = marked.remove_attribute("c", dry_run=True)
    # The attribute goes, and so do the two concepts that have it.
    assert str(dry.attachments) == "6 labels, 9 properties, 3 relationships"
    assert "allow=['attachments']" in caplog.text
    with pytest.raises(ConfirmationError, match="6 labels, 9 properties, 3 relationships"):
        marked.remove_attribute("c", allow="shrink")
    assert (marks(graph, name), marked.revision) == (before, 1)
    gone = {"c", *("#" + "".join(it.intent) for it in dry.removed)}
    assert marked.remove_attribute("c", allow="attachments").attachments == dry.attachments
    assert marks(graph, name) == {k: v.replace("c", "") for k, v in before.items() if k not in gone}


def test_a_repair_keeps_them_and_a_drop_counts_them(marked, store, graph, name):
    before = marks(graph, name)
    graph(
        "MATCH (l:ConceptLattice {name: $name})-[:TOP]->(c) SET c.support = 9, l.mine = 1",
        name=name,
    )
    assert marked.verify(repair=True).repaired and marks(graph, name) == before
    with pytest.raises(ConfirmationError, match="38 labels, 58 properties, 19 relationships"):
        store.drop(name)


def test_each_guard_is_lifted_alone(cli, graph, name, tmp_path):
    file, rows = tmp_path / "users.csv", [f"u{n},X," for n in range(10)]

    def sync(count, *options, code=0):
        file.write_text("\n".join([",read,write", *rows[:count]]))
        return cli("sync", name, file, *options, code=code)

    file.write_text("\n".join([",read,write", *rows]))
    cli("load", file, "--name", name)
    graph(OBJECT + "WHERE o.name IS NOT NULL SET o:Person", name=name)
    assert "--allow attachments" in sync(9, code=1).err
    dry = json.loads(sync(9, "--dry-run", "--json").out)
    assert dry["attachments"] == {"labels": 1, "properties": 0, "relationships": 0}
    assert "1 label" in sync(9, "--allow", "attachments").out
    assert "--allow shrink" in sync(3, "--allow", "attachments", code=1).err
    cli("add", name, "guest", "read")
    refusal = sync(3, "--allow", "attachments", "--allow", "shrink", code=1).err
    assert "--allow discard" in refusal and "shrink" not in refusal
    assert "6 labels" in cli("load", file, "--name", name, "--replace", "--dry-run").err
    assert "9 labels" in cli("drop", name, "--dry-run").out
    assert "no guard 'all'" in sync(3, "--allow", "all", code=1).err
    sync(3, "--yes")


def test_an_unknown_guard_is_refused(store, name):
    with pytest.raises(InputError, match="shrink, discard"):
        store.load(name, paper_context(), allow="everything")
