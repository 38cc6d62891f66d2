"""A replace, a backup and a repair lose nothing."""

import io
import json
import sys

import pytest
from reference import Reference, paper_context
from stored import stored_picture

from fcagraph import Context, Lattice
from fcagraph.context.difference import Difference
from fcagraph.errors import ConfirmationError, DamagedError

PEOPLE = "name,team,age,pin\nann,a,30,1111\nbo,b,41,2222\ncy,a,52,3333\ndi,b,19,4444\n"
OF = "MATCH (l:ConceptLattice {name: $name}) "


@pytest.fixture
def people(cli, name, tmp_path):
    """Loads a table with options, and then replaces it with another text."""
    file = tmp_path / f"{name}.csv"
    file.write_text(PEOPLE)
    cli("load", file, "--drop", "pin", "--scale", "age=bins:40,", "--min-support", 2)

    def replace(text, *options):
        file.write_text(text)
        return cli("load", file, "--replace", *options).err

    return replace


def test_a_replace_keeps_the_reading_and_the_settings(people, cli, store, name):
    lattice = store[name]
    lattice.reorder("team=a")
    lattice.add_object("ed", "team=a")
    lattice.add_object("flo", "team=a")
    lattice.undo()
    told = people(PEOPLE.replace("ann", "al,c,77,5555\nann"))
    assert "Keeping the stored reading" in told and "discards 1 edit " in told
    assert lattice.context.objects == store[name].context.objects == ("al", "ann", "bo", "cy", "di")
    assert set(lattice.context.attributes) == {"team=a", "team=b", "team=c", "age<40", "age>=40"}
    assert lattice.info().min_support == 2 and lattice.attribute_order[::4] == ("team=a", "team=c")

    people(PEOPLE, "--scale", "age=nominal", "--min-support", 0)
    assert "age=30" in lattice.context.attributes and "pin=1111" not in lattice.context.attributes
    assert (lattice.info().min_support, lattice.info().pinned_order) == (0, True)
    people(PEOPLE, "--fresh")
    assert "pin=1111" in lattice.context.attributes and not lattice.info().pinned_order
    assert lattice.verify()


def test_a_file_that_does_not_fit_starts_afresh_without_the_column_left_out(people, store, name):
    told = people("name,site,PIN\nann,x,1111\nbo,y,2222\ncy,x,3333\n")
    assert "starts afresh" in told and "lacks 2 columns" in told
    assert store[name].context.attributes == ("site=x", "site=y")
    assert store[name].info().min_support == 0


def test_standard_input_can_be_read_both_ways(people, cli, store, name, monkeypatch):
    text = io.BytesIO(b"name,site,pin\nann,x,1\nbo,y,2\ncy,x,3\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(text))
    cli("load", "-", "--name", name, "--replace")
    assert store[name].context.attributes == ("site=x", "site=y")


def test_a_replace_that_changes_nothing_makes_no_revision(people, cli, store, name):
    first = store[name].context
    people(PEOPLE + "ed,a,20,5555\n")
    assert "Nothing to change" in people(PEOPLE + "ed,a,20,5555\n")
    assert store[name].revision == 2
    cli("undo", name)
    assert store[name].context == first


def test_undo_gets_past_stored_revisions_that_changed_nothing(store, graph, name):
    store.load(name, paper_context()).add_object("5", "a")
    for number in (3, 4):
        graph(
            OF + "SET l.revision = $n, l.undoable = $n, l.baseline = $n "
            "CREATE (:LatticeRevision {historyKey: l.historyKey, number: $n, undoable: $n, "
            "baseline: $n, summary: 'replace', difference: $empty})",
            name=name,
            n=number,
            empty=Difference().encode(),
        )
    assert store[name].undo().summary == "undo revision 2 (add object '5')"
    assert store[name].context == paper_context()


def test_a_context_carries_no_settings_and_a_backup_does(cli, store, name, tmp_path):
    iceberg, file = Lattice.build(paper_context(), 3, order="c"), tmp_path / f"{name}.json"
    iceberg.export(file)
    assert Lattice.build(Context.read(file)).info() == Lattice.build(paper_context()).info()
    assert len(store.load(name, Context.read(file))) == 10
    assert Lattice.restore(file).info() == iceberg.info()
    cli("load", file, "--replace")
    assert (len(store[name]), store[name].attribute_order) == (4, iceberg.attribute_order)


def test_a_query_from_a_backup_runs_only_once_it_is_given(cli, store, name, tmp_path):
    query, file = "RETURN 'u' AS user, 'read' AS right", tmp_path / "backup.json"
    cli("load", "--name", name, "--from-cypher", query)
    cli("export", name, file)
    for command in (["sync", name], ["load", "--name", name, "--replace"]):
        cli(*command, file)
        assert "Nothing to change" in cli("sync", name).out

    other, document = "RETURN 'u', 'write'", json.loads(file.read_text())
    file.write_text(json.dumps(document | {"reading": {"cypher": other}}))
    cli("load", file, "--name", f"{name}-copy")
    cli("sync", name, file)
    for lattice in (name, f"{name}-copy"):
        assert "--from-cypher 'RETURN " in cli("sync", lattice, "--yes", code=1).err
        assert store[lattice].context.attributes == ("read",)
    cli("sync", name, "--from-cypher", other, "--allow", "shrink")
    assert "Nothing to change" in cli("sync", name).out
    assert store[name].context.attributes == ("write",)


def node(kind, name):
    return f"MATCH (n{name}:Formal{kind} {{latticeKey: l.key, name: '{name}'}}) "


DAMAGE = {
    "object": node("Object", "1") + "DETACH DELETE n1",
    "attribute": node("Attribute", "c") + "DETACH DELETE nc",
    "cross": node("Object", "2") + "MATCH (n2)-[r:HAS]->({name: 'a'}) DELETE r",
    "moved cross": node("Object", "1")
    + node("Object", "3")
    + "MATCH (n1)-[r:HAS]->(c {name: 'c'}) DELETE r CREATE (n3)-[:HAS]->(c)",
    "name": node("Object", "1") + "SET n1.name = 'one'",
    "stranger": "CREATE (:FormalObject {latticeKey: l.key, name: 'x'})",
    "added object": node("Object", "six") + "DETACH DELETE nsix",
}


@pytest.fixture
def edited(store, name):
    lattice = store.load(name, paper_context())
    lattice.add_object("6", ["a", "b"])
    lattice.rename("6", "six")
    lattice.rename("b", "bee")
    lattice.set("1", add="d")
    return lattice.context


def without_checkpoints(graph, name):
    """As the first release stored it."""
    graph(
        OF + "MATCH (r:LatticeRevision {historyKey: l.historyKey}) REMOVE r.checkpoint", name=name
    )


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_repair_restores_the_committed_context(edited, store, graph, name, damage):
    graph(OF + DAMAGE[damage], name=name)
    assert "context was changed outside" in store[name].verify().differences[0]
    assert store[name].verify(repair=True).repaired
    assert stored_picture(graph, name, edited) == Reference(edited).picture()
    assert store[name].undo().summary == "undo revision 5 (set 'd' on '1')" and store[name].verify()


def test_without_a_checkpoint_the_history_restores_what_it_mentions(edited, store, graph, name):
    without_checkpoints(graph, name)
    assert store[name].verify()
    graph(OF + DAMAGE["added object"], name=name)
    assert store[name].verify(repair=True).repaired and store[name].context == edited


@pytest.mark.parametrize("damage", ["object", "attribute", "cross", "moved cross", "stranger"])
def test_what_the_history_cannot_restore_needs_consent(edited, store, graph, name, damage):
    without_checkpoints(graph, name)
    graph(OF + DAMAGE[damage], name=name)
    with pytest.raises(ConfirmationError, match="damage"):
        store[name].verify(repair=True)
    assert store[name].verify(repair=True, allow="damage").repaired
    assert store[name].verify() and store[name].context != edited


def test_an_edit_does_not_adopt_a_loss_and_a_replace_mends_it(edited, store, graph, name):
    without_checkpoints(graph, name)
    graph(OF + DAMAGE["object"], name=name)
    with pytest.raises(DamagedError, match="repair=True"):
        store[name].add_object("7", "a")
    assert store.load(name, edited, replace=True).verify()
    assert store[name].context == edited
