"""Old revisions, and what lies between two of them."""

import csv
import json
import random
import re
from datetime import timedelta
from itertools import combinations

import pytest
from paths import ANIMALS
from reference import random_context

from fcagraph import Broken, Context, Lattice
from fcagraph.errors import InputError, UnknownNameError


def edited(lattice):
    lattice.set("duck", add="fur", remove="flies")
    lattice.rename("duck", "goose")
    lattice.rename("fur", "hair")
    lattice.remove_object("bat")
    return lattice


@pytest.fixture
def animals():
    return edited(Lattice.build(Context.read(ANIMALS)))


def test_a_revision_is_found_by_its_number_or_its_time(animals):
    third = animals.log()[-3].time
    assert animals.at(third).revision == animals.at("3").revision == 3
    assert animals.at(third - timedelta(microseconds=1)).revision == 2
    last = animals.log()[0].time.astimezone()
    for when in (last.date(), *(last.isoformat(timespec=it) for it in ("minutes", "seconds"))):
        assert animals.at(when).revision == 5
    assert [it.number for it in animals.at(2).log()] == [2, 1]
    for when in (0, 6, "2001-01-01"):
        with pytest.raises(UnknownNameError, match="no revision"):
            animals.at(when)
    with pytest.raises(InputError, match="neither"):
        animals.at("yesterday")
    with pytest.raises(InputError, match="cannot be edited"):
        animals.at(1).add_object("cod")


def test_a_diff_follows_renames(animals):
    change = animals.at(1).diff(animals)
    assert change.difference.renamed_objects == {"duck": "goose"}
    assert [(it.attribute, it.change) for it in change.crosses() if it.object == "goose"] == [
        ("hair", "gained"),
        ("flies", "lost"),
    ]
    broken = {(it.premise, it.conclusion): it.counterexamples for it in change.broken()}
    assert all(names == ("goose",) for names in broken.values()) and broken
    assert animals.diff(animals.at(1)).difference.renamed_attributes == {"hair": "fur"}
    # Without a common history, only the names can tell.
    assert "goose" in Lattice.build(animals.at(1).context).diff(animals).difference.added_objects
    assert not animals.at(1).diff(ANIMALS) and animals.diff(ANIMALS)
    assert len(animals.changed_in(1).difference.added_objects) == 10
    before, after = animals.at(1).coupling(), animals.coupling()
    for shift in change.shifts():
        assert shift.before == before[shift.attribute.replace("hair", "fur")]
        assert shift.after == after[shift.attribute] != shift.before


def test_broken_implications_held_before_fail_now_and_none_is_missed():
    for seed in range(60):
        rng, before = random.Random(seed), random_context(seed, 7, 6)
        lattice = Lattice.build(before)
        with lattice.batch():
            lattice.add_object("new", rng.sample(before.attributes, rng.randint(2, 5)))
            gained, lost = rng.sample(before.attributes, 2)
            lattice.set(before.objects[0], gained, lost)
        after, found = lattice.context, lattice.changed_in(2).broken()
        for it in found:
            held, fails = (c.implies(it.premise, it.conclusion) for c in (before, after))
            assert held and held.support == it.support > 0
            assert tuple(one.object for one in fails.counterexamples) == it.counterexamples
            for needless in it.premise:
                rest = set(it.premise) - {needless}
                assert not any(before.implies(rest, one) for one in it.conclusion)
        for premise in (
            set(it) for size in range(3) for it in combinations(before.attributes, size)
        ):
            closed = set(after.intent(after.extent(premise)))
            lost = set(before.intent(before.extent(premise))) - closed
            told = {(g, m) for it in found for g in it.counterexamples for m in it.conclusion}
            failing = {(g, m) for g in after.extent(premise) for m in lost - set(after.intent(g))}
            assert failing <= told or not before.extent(premise)


def test_an_implication_can_break_in_a_row_that_no_object_had():
    lattice = Lattice.build(Context({"ann": ["intern", "badge"], "cy": ["admin"]}))
    lattice.add_objects({"al": ["intern", "badge", "admin"], "bob": ["intern", "admin"]})
    assert Broken(("intern",), ("badge",), 1, ("bob",)) in lattice.changed_in(2).broken()


def test_holders_of_one_name_are_kept_apart():
    lattice = Lattice.build(Context({"duck": ["a"], "bat": ["b"], "owl": ["a", "b"]}))
    lattice.rename("duck", "x"), lattice.remove_object("x"), lattice.undo()
    assert lattice.at(1).diff(lattice).summary == "rename object 'duck' to 'x'"
    lattice.remove_object("x"), lattice.add_object("duck", "b")
    assert lattice.at(1).diff(lattice).summary == "add object 'duck', remove object 'duck'"
    assert [it.summary for it in lattice.log(object="duck")] == ["added; gained b"]
    lattice.rename("bat", "y"), lattice.remove_object("y"), lattice.rename("owl", "y")
    assert [it.number for it in lattice.log(object="bat")] == [8, 7, 1]


def test_the_log_follows_a_name(animals):
    trail = [(it.number, it.summary) for it in animals.log(object="goose")]
    assert trail == [
        (3, "renamed from 'duck' to 'goose'"),
        (2, "gained fur; lost flies"),
        (1, "there from the start, as 'duck'"),
    ]
    assert animals.log(object="duck") == animals.log(object="goose")
    assert [it.number for it in animals.log(attribute="hair")] == [5, 4, 2, 1]
    assert animals.log(1, object="bat")[0].summary.startswith("removed; lost flies")
    with pytest.raises(UnknownNameError, match="any revision"):
        animals.log(object="cod")


def test_a_revert_takes_back_an_undo(animals):
    last = animals.context
    animals.undo(), animals.undo()
    assert animals.revert(5).revision == 8 and animals.context == last
    assert not animals.revert(5)
    animals.undo()
    assert animals.context == animals.at(3).context


QUESTIONS = [
    *("tree", "paths", "coupling", "concepts", "stability", "implications", "rules", "cover"),
    *("redundant", "attenuate", "find -a fur", "join -o duck -o bat", "meet -a fur -a swims"),
    *("implies --if fur --then swims", "similar duck", "join 0", "coupling --explain fur"),
]


def test_every_question_has_the_same_answer_at_a_revision_and_from_a_file(
    cli, store, name, tmp_path
):
    def ask(question, *choice):
        command, *rest = question.split()
        return cli(command, *choice, *rest, "--csv").out

    lattice = store.load(name, ANIMALS)
    answers = [ask(question, name) for question in QUESTIONS]
    info = cli("info", name, "--json").out
    edited(lattice)
    store.load(name, Context({"a": ["b"]}), replace=True)
    for choice in ([name, "--at", 1], ["--file", ANIMALS]):
        for question, answer in zip(QUESTIONS, answers, strict=True):
            assert rounded(ask(question, *choice)) == rounded(answer), question
        cli("export", *choice, tmp_path / "old.cxt")
        cli("draw", *choice, tmp_path / "old.svg")
        assert Context.read(tmp_path / "old.cxt") == Context.read(ANIMALS)
    assert cli("info", name, "--at", 1, "--json").out == info and lattice.revision == 6


def rounded(text):
    """Sums in Cypher and in memory may differ in their last digits."""
    return re.sub(r"\d+\.\d+", lambda it: f"{float(it[0]):.9g}", text)


def test_a_file_needs_no_server_and_a_cover_no_lattice(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("NEO4J_URI", "not an address")
    monkeypatch.setattr("fcagraph.api.frozen.construct_or_advise", None)
    for question in ("cover", "implications", "redundant", "similar duck", "implies --then fur"):
        assert cli(*question.split(), "--file", ANIMALS, "--drop", "hunts").out
    for wrong in (["--at", 1], ["animals"]):
        cli("cover", "--file", ANIMALS, *wrong, code=2)
    assert "OBJECT" in cli("similar", "--file", ANIMALS, code=2).err
    cli("cover", code=2)


def test_the_commands_on_the_past(cli, store, name):
    edited(store.load(name, ANIMALS))
    summary = cli("diff", name, "--from", 1).out
    assert all(it in summary for it in ("duck to goose", "Implications that broke", "vanished"))
    facts = list(csv.reader(cli("diff", name, "--from", 1, "--to", 2, "--csv").out.splitlines()))
    assert facts[:3] == [
        ["object", "attribute", "change"],
        ["duck", "fur", "gained"],
        ["duck", "flies", "lost"],
    ]
    change = json.loads(cli("log", name, 2, "--json").out)
    assert (
        change["broken"]
        and change["shifts"]
        and change["counts"]["created"] == len(change["created"])
    )
    assert cli("diff", name).out == cli("log", name, 5).out
    assert "gained fur" in cli("log", name, "-o", "goose").out
    store.load(f"{name}-first", ANIMALS)
    assert (
        cli("diff", name, f"{name}-first", "--csv").out == cli("diff", name, ANIMALS, "--csv").out
    )
    assert "revert to revision 1" in cli("revert", name, "--to", 1).out
    assert "no difference" in cli("diff", name, ANIMALS).out
