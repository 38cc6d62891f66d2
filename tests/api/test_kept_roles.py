"""Keeping roles, and reviewing access against them."""

import csv
import json
import signal
from xml.etree import ElementTree

import pytest
from analysis_contexts import awkward, rows_of
from paths import ROOT
from python_calamine import CalamineWorkbook

from fcagraph import Context, Lattice
from fcagraph.errors import (
    ConfirmationError,
    DuplicateNameError,
    InputError,
    StoreError,
    UnknownNameError,
)

MARCH = ROOT / "examples/grants-march.csv"


@pytest.fixture
def access():
    lattice = Lattice.build(Context.read(MARCH))
    lattice.set("dev4", remove="ledger")
    lattice.kept_roles.mine()
    return lattice


def names(lattice):
    return {role.attributes: role.name for role in lattice.kept_roles}


def test_mining_again_keeps_names_and_says_what_changed(access):
    access.kept_roles.rename(names(access)["deploy", "logs"], "operator")
    before = list(access.kept_roles)
    assert access.kept_roles.mine().changes == () and list(access.kept_roles) == before
    access.add_attribute("pager", access.context.extent("deploy"))
    access.add_object("boss", "budget")
    assert access.roles().changes == access.kept_roles.mine(dry_run=True).changes != ()
    assert list(access.kept_roles) == before
    changes = {
        it.role: (it.change, it.attributes_gained) for it in access.kept_roles.mine().changes
    }
    assert changes == {"operator": ("changed", ("pager",)), "role 5": ("added", ("budget",))}


def test_a_kept_role_stays_where_it_costs_nothing():
    lattice = Lattice.build(Context({"ann": ["a"], "bob": ["a", "b"]}))
    lattice.kept_roles.load({"extra": ["b"]}, fixed=False)
    assert lattice.kept_roles.mine().proven
    assert names(lattice) == {("b",): "extra", ("a",): "role 1"}


def test_edits_during_the_search_are_followed_and_other_roles_are_not_lost(access, monkeypatch):
    def during(work):
        def mine(*arguments):
            work()
            return original(*arguments)

        monkeypatch.setattr(Context, "_mine", mine)

    original = Context._mine
    during(lambda: access.rename("logs", "audit"))
    access.kept_roles.mine()
    assert ("audit", "deploy") in names(access)
    during(lambda: access.kept_roles.rename("role 1", "mine"))
    with pytest.raises(StoreError, match="Mine again"):
        access.kept_roles.mine()


def test_an_interrupted_search_spares_the_kept_roles():
    lattice = Lattice.build(awkward(5, 40, 40, 0.5), min_support=40)
    lattice.kept_roles.load({"mine": lattice.context.attributes}, fixed=False)
    lattice._progress = lambda *_: signal.raise_signal(signal.SIGINT)
    found = lattice.kept_roles.mine(600)
    assert found.interrupted and not found.kept and list(names(lattice).values()) == ["mine"]


def test_roles_are_loaded_fixed_renamed_and_removed(access):
    kept = access.kept_roles
    [change] = kept.load({"coder": ["repo", "ci"]})
    assert (change.change, len(change.objects_gained)) == ("added", 5)
    assert len(kept.mine().roles) == 4 and kept["coder"].fixed
    kept.fix("coder", False)
    assert not kept["coder"].fixed
    assert len(kept) == 4 and "coder" in kept and kept["coder"] in kept and "codr" not in kept
    with pytest.raises(DuplicateNameError, match="already is a role 'coder'"):
        kept.rename(names(access)["deploy", "logs"], "coder")
    with pytest.raises(UnknownNameError, match="Did you mean 'coder'"):
        kept.remove("codr")
    assert [it.change for it in kept.remove("coder")] == ["removed"]
    kept.load({"reader": "wiki"}, replace=True)
    assert kept.to_pandas()["name"].tolist() == ["reader"]


def test_the_review_agrees_with_sets():
    for seed in range(25):
        lattice = Lattice.build(awkward(seed, 9, 7, 0.6))
        roles = lattice.kept_roles.mine().roles
        assert lattice.kept_roles.check().exceptions == ()
        lattice.sync(awkward(seed + 100, 8, 6, 0.6), yes=True)
        found, rows, expected = lattice.kept_roles.check(0.5), rows_of(lattice.context), set()
        for name, row in rows.items():
            left = row.difference(*(it.attributes for it in roles if row >= set(it.attributes)))
            expected |= {(name, "unexplained", None, left)} if left else set()
            fitted = {it.role for it in found.fits if it.object == name}
            assert left.union(*(it.attributes for it in roles if it.name in fitted)) == row
            for role in roles:
                lacking = frozenset(role.attributes) - row
                if name in role.objects:
                    expected |= {(name, "lacks", role.name, lacking)} if lacking else set()
                elif role.name in fitted:
                    expected.add((name, "unassigned", role.name, lacking))
                elif left & set(role.attributes) and 2 * len(lacking) <= len(role.attributes):
                    expected.add((name, "nearly", role.name, lacking))
        expected |= {("g8", "gone", it.name, frozenset()) for it in roles if "g8" in it.objects}
        given = [
            (it.object, it.finding, it.role, frozenset(it.attributes)) for it in found.exceptions
        ]
        assert set(given) == expected and len(given) == len(expected)


def test_the_report_has_the_same_tables_as_a_workbook_and_as_csv(access, tmp_path):
    access.rename("dev1", "=1+1")
    access.add_object("007", ["wiki", "1e3"])
    [path] = access.kept_roles.report(tmp_path / "q.xlsx", since=2)
    book = CalamineWorkbook.from_path(path)
    sheets = (book.get_sheet_by_name(it, load_merged_cells=False) for it in book.sheet_names)
    tables = {sheet.name: sheet.to_python() for sheet in sheets}
    assert ["007", "unexplained", "", "1e3"] in tables["exceptions"]
    assert ["=1+1", "", "renamed from dev1"] in tables["changes"]
    assert ["007", "wiki", "gained"] in tables["changes"]
    files = access.kept_roles.report(tmp_path / "q.csv", since=2)
    for file, rows in zip(files, tables.values(), strict=True):
        guarded = [[cell.replace("=1+1", "'=1+1") for cell in row] for row in rows]
        assert list(csv.reader(file.read_text("utf-8-sig").splitlines())) == guarded
    path.write_text("An auditor's notes")
    with pytest.raises(ConfirmationError):
        access.kept_roles.report(path)


def test_csv_files_are_never_a_mix_of_two_reports(access, tmp_path):
    def contents():
        return {it: it.read_bytes() for it in tmp_path.glob("q-*")}

    first = access.kept_roles.report(tmp_path / "q.csv", since=1)[0]
    first.write_text("An auditor's notes")
    before = contents()
    access.set("dev1", add="ledger")
    with pytest.raises(ConfirmationError):
        access.kept_roles.report(tmp_path / "q.csv", since=1)
    assert contents() == before
    files = access.kept_roles.report(tmp_path / "q.csv", yes=True)
    assert set(contents()) == set(files) and len(files) == 4


def test_the_drawing_links_each_role_to_those_just_above_it(access, tmp_path):
    access.kept_roles.load({"<b>&": "wiki"})
    access.kept_roles.draw(tmp_path / "roles.svg")
    picture = ElementTree.parse(tmp_path / "roles.svg").getroot()
    classes = [it.get("class") for it in picture.iter()]
    assert (classes.count("node role"), classes.count("edge link")) == (5, 3)
    assert "<b>&" in picture.itertext()
    with pytest.raises(InputError, match="not None"):
        access.kept_roles.draw(tmp_path / "roles.svg", max_roles=None)


def test_a_backup_holds_the_roles(access, store, name, tmp_path):
    access.remove_object("temp2")
    roles, backup = list(access.kept_roles), tmp_path / "backup.json"
    access.export(backup)
    assert list(Lattice.restore(backup).kept_roles) == roles
    stored = store.load(name, backup)
    assert list(stored.kept_roles) == roles and all(it["concept"] for it in stored.query("roles"))
    stored.kept_roles.remove([role.name for role in roles])
    assert list(store.load(name, backup, replace=True).kept_roles) == roles
    stored.kept_roles.rename("role 1", "ours")
    assert store.load(name, backup, replace=True).kept_roles["ours"]
    stored.export(backup, history=False, yes=True)
    assert "temp2" not in backup.read_text() and "ours" in backup.read_text()
    document = json.loads(backup.read_text())
    document["kept"][0]["fixed"] = {"not": "a flag"}
    backup.write_text(json.dumps(document))
    with pytest.raises(InputError, match="malformed"):
        Lattice.restore(backup)


def test_the_command_keeps_nothing_of_a_file_or_of_the_past(cli, store, name):
    stored = store.load(name, MARCH)
    for choice in (["--file", MARCH], [name, "--at", 1], [name, "--dry-run"]):
        found = json.loads(cli("roles", "mine", *choice, "--json").out)
        assert len(found["roles"]) == found["lower_bound"] == len(found["witnesses"]) == 5
    assert not list(stored.kept_roles)
    assert "No roles are kept" in cli("roles", "check", name, code=1).err


def test_the_commands_show_the_past_and_name_what_a_drop_loses(cli, store, name, tmp_path):
    stored = store.load(name, MARCH)
    assert "role" not in cli("drop", name, "--dry-run").out.replace(name, "")
    found = json.loads(cli("roles", "mine", name, "--json", "--limit", 2).out)
    assert len(found["roles"]) == 2
    stored.rename("logs", "audit")
    assert "logs" in cli("roles", "list", name, "--at", 1).out
    cli("roles", "draw", name, tmp_path / "roles.svg", "--at", 1)
    assert "logs" in (tmp_path / "roles.svg").read_text()
    assert "its history and 5 kept roles" in cli("drop", name, code=1).err
