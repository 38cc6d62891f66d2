"""Edits in memory. The stored lattice shares all of this but the commit."""

import logging
import signal

import pytest
from reference import Reference, memory_picture, paper_context

from fcagraph import Context, Lattice
from fcagraph.edits.patch import patch
from fcagraph.errors import (
    ConfirmationError,
    DuplicateNameError,
    InputError,
    TooLargeError,
    UnknownNameError,
)


@pytest.fixture
def paper():
    return Lattice.build(paper_context())


def test_an_attribute_edit_rewrites_concepts_in_place(paper):
    change = paper.remove_attribute("d")
    assert (change.created, change.removed) == ([], [])
    assert sorted("".join(m.old.intent) for m in change.modified) == ["abcde", "abd", "abde"]
    assert sorted("".join(m.new.intent) for m in change.modified) == ["ab", "abce", "abe"]


def test_a_dry_run_reports_the_same_and_changes_nothing(paper):
    before = memory_picture(paper)
    dry = paper.add_object("5", ["c", "d"], dry_run=True)
    assert (dry.applied, dry.revision, memory_picture(paper)) == (False, 1, before)
    real = paper.add_object("5", ["c", "d"])
    assert real.to_dict() == dry.to_dict() | {"applied": True, "revision": 2}


@pytest.mark.parametrize(
    ("edit", "error", "words"),
    [
        (lambda it: it.add_object("1", ["a"]), DuplicateNameError, "already is an object '1'"),
        (lambda it: it.add_object("", ["a"]), InputError, "non-empty"),
        (lambda it: it.add_attribute("a", ["1"]), DuplicateNameError, "an attribute 'a'"),
        (lambda it: it.add_attribute("z", ["9"]), UnknownNameError, "no object '9'"),
        (lambda it: it.remove_object("1", "9"), UnknownNameError, "no object '9'"),
        (lambda it: it.remove_attribute("A"), UnknownNameError, "Did you mean 'a'"),
        (lambda it: it.set("1", remove=["z"]), UnknownNameError, "no attribute 'z'"),
        (lambda it: it.set("1", ["a"], ["a"]), InputError, "both"),
        (lambda it: it.rename_object("1", "2"), DuplicateNameError, "'2'"),
        (lambda it: it.reorder(["z"]), UnknownNameError, "'z'"),
        (lambda it: it.undo(), InputError, "nothing to undo"),
        (lambda it: it.add_object("5", list("acd")), TooLargeError, "more than 11 concepts"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, error, words):
    lattice = Lattice.build(paper_context(), max_concepts=11)
    with pytest.raises(error, match=words):
        edit(lattice)
    assert lattice.revision == 1
    assert memory_picture(lattice) == Reference(paper_context()).picture()


def test_a_new_attribute_is_pointed_out(caplog):
    lattice = Lattice.build(Context({"ann": ["Admin", "billing"]}))
    with caplog.at_level(logging.WARNING, "fcagraph"):
        lattice.add_object("bo", ["admin", "biling", "sales"])
    assert caplog.messages[-3:] == [
        "The attribute 'admin' is new. It is close to 'Admin'.",
        "The attribute 'biling' is new. It is close to 'billing'.",
        "The attribute 'sales' is new.",
    ]


def test_ctrl_c_during_the_commit_lets_it_land_and_says_so(paper, monkeypatch, caplog):
    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return patch(*arguments)

    monkeypatch.setattr("fcagraph.edits.workspace.patch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        paper.add_object("5", ["c", "d"])
    assert "the edit was made, as revision 2" in caplog.text
    assert memory_picture(paper) == Reference.of(paper).picture()


def test_log_and_repeated_undo(paper):
    paper.add_object("5", ["a"])
    paper.set("5", add="b")
    paper.undo()
    paper.undo()
    assert paper.context == paper_context()
    assert [revision.summary for revision in paper.log()] == [
        "undo revision 2 (add object '5')",
        "undo revision 3 (set 'b' on '5')",
        "set 'b' on '5'",
        "add object '5'",
        "build",
    ]


class TestSync:
    ROWS = ("red,round", "red,flat", "blue,round", "blue,flat", "green,flat", "red,round") * 2

    @pytest.fixture
    def read(self, tmp_path):
        def read(rows, like=None, header="colour,shape"):
            (tmp_path / "rows.csv").write_text("\n".join([header, *rows]))
            options = {"like": like.reading} if like is not None else {"as_": "table"}
            return Context.read(tmp_path / "rows.csv", **options)

        return read

    def test_unnamed_rows_match_by_content(self, read):
        lattice = Lattice.build(read(self.ROWS))
        assert not lattice.sync(read(self.ROWS[::-1], lattice))
        change = lattice.sync(read(["green,round", *self.ROWS[1:]], lattice))
        assert change.summary == "sync: add object '13', remove object '12'"

    def test_same_named_rows_match_by_content(self, tmp_path):
        rows = ["frog,X,", "frog,,X", *(f"toad{n},X,X" for n in range(40))]
        path = tmp_path / "zoo.csv"
        path.write_text("\n".join([",wet,dry", *rows]))
        lattice = Lattice.build(Context.read(path))
        path.write_text("\n".join([",wet,dry", *rows[1:]]))
        change = lattice.sync(Context.read(path, like=lattice.reading))
        assert change.summary == "sync: remove object 'frog'"

    def test_a_truncated_export_needs_yes(self, read):
        lattice = Lattice.build(read(self.ROWS))
        with pytest.raises(ConfirmationError, match="remove 3 of 12 objects"):
            lattice.sync(read(self.ROWS[:9], lattice))
        assert lattice.sync(read(self.ROWS[:9], lattice), dry_run=True)
        assert lattice.revision == 1
        assert lattice.sync(read(self.ROWS[:9], lattice), yes=True).applied

    @pytest.mark.parametrize(
        "edit",
        [
            lambda it: it.add_object("mine", ["colour=green", "shape=round"]),
            lambda it: it.remove_object("5"),
            lambda it: it.set("5", remove="shape=flat"),
            lambda it: it.add_attribute("checked", ["5"]),
        ],
    )
    def test_discarding_edits_made_by_hand_needs_yes(self, read, edit):
        lattice = Lattice.build(read(self.ROWS))
        edit(lattice)
        with pytest.raises(ConfirmationError, match="by hand"):
            lattice.sync(read(self.ROWS, lattice))
        lattice.undo()
        assert lattice.sync(read([*self.ROWS, "green,round"], lattice)).applied

    def test_edits_that_the_file_has_too_are_not_discarded(self, read):
        lattice = Lattice.build(read(self.ROWS))
        lattice.add_object("mine", ["colour=green", "shape=round"])
        change = lattice.sync(read([*self.ROWS, "green,round", "red,flat"], lattice))
        assert change.summary == "sync: add object '13'"


def test_a_new_value_is_not_called_close_to_the_other_values_of_its_column(caplog):
    lattice = Lattice.build(Context({"ann": ["team=a", "colour=green"]}))
    lattice.add_object("bo", ["team=d", "colour=gren"])
    assert caplog.messages[-2:] == [
        "The attribute 'team=d' is new.",
        "The attribute 'colour=gren' is new. It is close to 'colour=green'.",
    ]


def test_a_file_follows_renamed_and_removed_attributes(tmp_path, caplog):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("name,team,size,site\nann,a,big,x\nbo,b,small,y\ncy,a,small,y\n")
    new.write_text("name,team,size,site\ndi,a,big,z\n")
    lattice = Lattice.build(Context.read(old))
    lattice.rename("team=a", "first")
    lattice.remove_attribute("size=big", "site=x")
    lattice.rename("first", "alpha")
    # What was undone does not count: site=z must arrive again.
    lattice.add_objects(lattice.read(new))
    lattice.undo()
    change = lattice.add_objects(lattice.read(new))
    assert change.difference.added_attributes == ["site=z"]
    assert set(lattice.context.intent("di")) == {"alpha", "site=z"}
    assert "Left out" in caplog.text
    assert lattice.add_object("ed", "size=big").difference.added_attributes == ["size=big"]


def test_edits_take_lists_and_dictionaries_and_refuse_a_path():
    lattice = Lattice.build(paper_context())
    assert lattice.remove_object(["1", "2"], "3").difference.removed_objects == ["1", "2", "3"]
    assert lattice.remove_attribute({"a"}).difference.removed_attributes == ["a"]
    assert lattice.sync({"9": ["b"]}, yes=True).difference.added_objects == ["9"]
    for edit in (lattice.add_objects, lattice.sync):
        with pytest.raises(InputError, match="opens a file"):
            edit("rows.csv")


@pytest.mark.parametrize("export", ["export.csv", "export.cxt"])
def test_a_sync_with_an_export_keeps_the_scales(tmp_path, export):
    table = tmp_path / "table.csv"
    table.write_text("name,team,size\nann,a,big\nbo,b,small\ncy,a,small\n")
    lattice = Lattice.build(Context.read(table))
    lattice.export(tmp_path / export)
    assert not lattice.sync(lattice.read(tmp_path / export))
    assert not lattice.sync(lattice.read(table))
