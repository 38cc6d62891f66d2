"""A JSON backup holds the history, and restores it."""

import json

import pytest

from fcagraph import Context, Lattice
from fcagraph.errors import InputError
from fcagraph.formats.documents import _digest


@pytest.fixture
def backup(tmp_path):
    lattice = Lattice.build(Context({"owl": ["flies", "secret"], "cod": ["swims"]}), order=())
    lattice.remove_attribute("secret")
    lattice.rename("owl", "bat")
    lattice.add_object("duck", ["flies", "swims"])
    lattice.undo()
    lattice.export(path := tmp_path / "backup.json")
    return lattice, path


@pytest.mark.parametrize("where", ["memory", "stored"])
def test_every_revision_comes_back(backup, where, request):
    (lattice, path), given = backup, request.getfixturevalue
    copy = Lattice.restore(path) if where == "memory" else given("store").load(given("name"), path)
    for ours, theirs in zip(copy.log(), lattice.log(), strict=True):
        assert (ours.number, ours.summary) == (theirs.number, theirs.summary)
        assert abs(ours.time - theirs.time).total_seconds() < 0.001
        assert copy.at(ours.number).tree() == lattice.at(ours.number).tree()
    assert copy.undo().difference == lattice.undo().difference
    assert copy.revision == 6 and (where == "memory" or copy.verify())


def test_the_history_can_be_left_out_or_cut(backup, caplog):
    lattice, path = backup
    assert "all 5 revisions" in caplog.get_records("setup")[-1].message
    lattice.export(path, history=False)
    assert "secret" not in path.read_text() and Lattice.restore(path).revision == 1
    lattice.at(3).export(path)
    assert "duck" not in path.read_text() and Lattice.restore(path).revision == 3
    assert Lattice.build(Context.read(path)).revision == 1


def test_a_replace_or_another_threshold_does_not_take_the_history(backup, store, name, caplog):
    assert store.load(name, backup[1], min_support=1).revision == 1
    assert "a new history begins" in caplog.text
    assert store.load(name, backup[1], replace=True).revision == 2


def changed(path, edit):
    edit(document := json.loads(path.read_text()))
    path.write_text(json.dumps(document, indent=2, sort_keys=True))
    return path


def test_a_table_that_was_changed_by_hand_loads_without_its_history(backup, caplog):
    assert Lattice.restore(changed(backup[1], lambda it: None)).revision == 5
    assert Lattice.restore(changed(backup[1], lambda it: it["crosses"][0].clear())).revision == 1
    assert "changed after its export" in caplog.text


@pytest.mark.parametrize(
    "damage",
    [
        {"time": "yesterday"},
        {"undoable": 9},
        {"difference": {"added_objects": [1]}},
        {"difference": {"old_settings": {"min_support": "x"}}},
    ],
    ids=str,
)
def test_a_malformed_history_is_refused(backup, damage):
    def edit(document):
        (history := document["history"])["revisions"][2].update(damage)
        history["digest"] = _digest(document, history["revisions"])

    path = changed(backup[1], edit)
    with pytest.raises(InputError, match="history"):
        Lattice.restore(path)
