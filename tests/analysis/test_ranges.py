"""Bounds read as ranges, which select the same objects as the attributes that they replace."""

import html
import io
import json

import pytest

from fcagraph import Context, Lattice
from fcagraph.drawing import to_svg
from fcagraph.errors import InputError
from fcagraph.explorer.app import make_app

TABLE = """name,age,class,fare,port,saved
ann,4,1,80,a=b,yes
bob,20,3,7.5,s,no
cy,35,2,15,s,yes
di,35,3,20,q,yes
ed,70,1,30,s,no
flo,,3,8,q,no
"""
SCALES = {"age": "interordinal", "class": "interordinal", "fare": "bins:15,30"}


def read(**scales):
    return Context.read(io.StringIO(TABLE), as_="table", scale=SCALES | scales)


def check_same_objects(lattice):
    for concept in lattice:
        assert lattice.find(lattice.readable(concept.intent)).id == concept.id


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [
        ("age<=35 age<=70 saved age>=20 age>=4", ["20 <= age <= 35", "saved"]),
        ("age<=35 age>=35 age>=20", ["age = 35"]),
        ("age<=70 age>=20 age>=4", ["age>=20"]),
        ("class<=3 class>=1", []),
        # Flo's age is not known, so the widest bounds still exclude someone.
        ("age<=70 age>=4", ["4 <= age <= 70"]),
        ("age<=4 age>=70", ["age>=70", "age<=4"]),
        ("15<=fare<30 fare<15 port=s other", ["15 <= fare < 30", "fare<15", "port=s", "other"]),
    ],
)
def test_how_bounds_read(attributes, shown):
    assert list(read().readable(attributes.split())) == shown


def test_words_and_dates_have_ranges_too():
    rows = "size,day\n" + "".join(f"{it},2024-01-0{n}\n" for n, it in enumerate("sMlx", 1))
    scale = {"size": "interordinal:s,M,l,x", "day": "interordinal"}
    context = Context.read(io.StringIO(rows), as_="table", id_column="none", scale=scale)
    shown = context.readable(context.intent(context.objects[1:3]))
    assert shown == ("M <= size <= l", "2024-01-02 <= day <= 2024-01-03")


def test_ranges_follow_renames_and_edits():
    lattice = Lattice.build(read(fare="ordinal:8,15,30"))
    check_same_objects(lattice)
    lattice.rename_attribute("age>=20", "adult")
    lattice.rename_attribute("port=s", "south")
    lattice.remove_attribute("fare>=8")
    assert lattice.readable(["adult", "age>=4", "age<=35"]) == ("adult", "age<=35")
    assert lattice.readable(["adult", "age>=35"]) == ("age>=35",)
    assert ("south",) in {it.conclusion for it in lattice.rules("port")}
    assert not any(
        {"adult", "south"} & {*it.premise} for it in lattice.rules(without=["age", "port"])
    )
    lattice.set("ed", remove="adult")
    assert lattice.readable(["adult", "age>=35"]) == ("age>=35", "adult")
    check_same_objects(lattice)


def test_a_list_is_no_single_value():
    rows = "id,tags\n1,a;b\n2,a;b\n3,c\n"
    context = Context.read(io.StringIO(rows), as_="table", id_column="id", split="tags")
    assert [it.premise for it in context.rules("tags")] == [("tags=a",), ("tags=b",)]


@pytest.mark.parametrize("tree", [False, True])
def test_pictures_show_ranges(tree):
    lattice = Lattice.build(read())
    picture = html.unescape(to_svg(lattice, labels="full", tree=tree, max_concepts=99))
    assert "20 <= age <= 35" in picture
    assert tree or "class<=3" not in picture


def test_commands_and_the_explorer_show_ranges_and_json_keeps_all(cli, store, name):
    stored, lattice = store.load(name, read()), Lattice.build(read())
    for command in (
        ["find", "-o", "bob", "-o", "cy"],
        ["concepts"],
        ["join", "-o", "bob", "-o", "di"],
    ):
        shown = cli(command[0], name, *command[1:], "--limit", 0).out
        assert "20 <= age <= 35" in shown and "class>=1" not in shown
        assert "class>=1" in cli(command[0], name, *command[1:], "--json").out
    assert "class>=1" not in cli("rules", name, "--min-confidence", 0.5).out
    assert "age = 35" in cli("generators", name, "-o", "cy", "-o", "di").out

    client = make_app(stored).test_client()
    page = html.unescape(client.get("/?o=bob&o=cy").text)
    assert "<bdi>20 <= age <= 35</bdi>" in page and "?a=age%3E%3D20&a=age%3C%3D35" in page
    assert "<bdi>class>=1</bdi>" not in page + html.unescape(client.get("/concepts").text)

    assert stored.stability("index") == lattice.stability("index")
    assert stored.concepts(maximal=True, min_support=2) == lattice.concepts(
        maximal=True, min_support=2
    )
    assert stored.rules("saved", sort="lift") == lattice.rules("saved", sort="lift")
    rules = json.loads(cli("rules", name, "--then", "not saved", "--counterexamples", "--json").out)
    assert {it["conviction"] is None for it in rules} == {True, False}
    assert all((it["conviction"] is None) == (not it["counterexamples"]) for it in rules)


def test_rules_of_a_file_build_no_lattice(cli, tmp_path):
    # Each of 40 objects lacks one attribute of its own, which makes 2^40 concepts.
    path = tmp_path / "huge.cxt"
    Context({f"g{g}": [f"m{m}" for m in range(40) if m != g] for g in range(40)}).write(path)
    printed = cli("rules", "--file", path, "--then", "not m0", "--max-premise", 1, "--json")
    assert [it["confidence"] for it in json.loads(printed.out)] == [1 / 39] * 39


def test_a_range_can_be_given_as_it_is_shown():
    context, shown, bounds = read(), "20 <= age <= 35", ["age>=20", "age<=35"]
    lattice = Lattice.build(context)
    for asked in context, lattice:
        assert asked.implies(shown, "15 <= fare < 30") == context.implies(bounds, "15<=fare<30")
    assert lattice.concepts(attributes=shown) == lattice.concepts(attributes=bounds) != []
    assert context.rules("not 15 <= fare < 30") == context.rules("not 15<=fare<30") != []
    with pytest.raises(InputError, match="two bounds"):
        context.rules(f"not {shown}")


def test_a_premise_cannot_be_asked_to_have_its_conclusions_column():
    with pytest.raises(InputError, match="the conclusion or its column"):
        read().rules("age>=35", if_="age")
    assert read().rules(["age>=35", "saved"], if_="age") == read().rules("saved", if_="age") != []


def test_keywords_that_ask_for_nothing_leave_the_basis():
    lattice = Lattice.build(read())
    assert lattice.rules(max_premise=None, counterexamples=False) == lattice.rules() != []
    assert lattice.rules(max_premise=0) == []


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (["similar", "bob"], "20 <= age <= 35"),
        (["cover"], "age = 35"),
        (["rules", "--then", "15<=fare<30"], "15 <= fare < 30"),
    ],
)
def test_other_tables_show_ranges(cli, tmp_path, command, shown):
    read().write(path := tmp_path / "people.json")
    printed = " ".join(cli(*command, "--file", path).out.split())
    assert shown in printed and "15<=fare<30" not in printed


def test_a_comparison_shows_ranges(cli, store, name):
    stored = store.load(name, read())
    stored.add_objects(stored.read(io.StringIO(f"{TABLE.split()[0]}\ngus,20,2,16,s,no\n")))
    stored.undo()
    for revision in 2, 3:
        printed = cli("diff", name, "--to", revision, "--limit", 0).out.partition("couplings")[0]
        assert "age = 20" in printed and "class>=1" not in printed
    assert "class>=1" in cli("diff", name, "--json").out
