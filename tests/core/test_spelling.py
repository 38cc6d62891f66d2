"""A typed name finds the stored one, however either spells its accents and spaces."""

import pytest

from fcagraph import Context, Lattice
from fcagraph.errors import DuplicateNameError

COMPOSED, SPLIT = "\xe9", "e\u0301"


@pytest.fixture(params=["memory", "stored"])
def build(request):
    if request.param == "memory":
        return Lattice.build
    store, name = request.getfixturevalue("store"), request.getfixturevalue("name")
    return lambda context: store.load(name, context)


@pytest.mark.parametrize(("kept", "typed"), [(COMPOSED, SPLIT), (SPLIT, COMPOSED)])
def test_every_argument_finds_its_name(build, kept, typed, tmp_path):
    lattice = build(Context({f"Zo{kept}": [f"caf{kept}", "iced tea"], "Al": ["iced tea"]}))
    zoe, cafe = f"Zo{typed}", f"caf{typed}"
    assert lattice.find([cafe, "iced\xa0tea "]).extent == (f"Zo{kept}",)
    assert lattice.find(objects=zoe) == lattice.find(f"caf{kept}")
    assert lattice.join(attributes=cafe, objects=zoe).support == 1
    assert len(lattice.concepts(attributes=cafe)) == 1
    assert lattice.implies(cafe, cafe).premise == (f"caf{kept}",)
    assert lattice.similar(zoe)[0].object == "Al"
    assert lattice.explain_coupling(cafe).attribute == f"caf{kept}"
    assert lattice.context.extent(cafe) == (f"Zo{kept}",)
    assert [step.deleted for step in lattice.attenuate(protect=cafe)] == ["iced tea"]
    lattice.draw(tmp_path / "a.svg", highlight=cafe)

    for edit in (
        lambda: lattice.add_object(zoe),
        lambda: lattice.add_attribute(cafe),
        lambda: lattice.rename("Al", zoe),
    ):
        with pytest.raises(DuplicateNameError):
            edit()
    assert not lattice.sync(Context({zoe: [cafe, "iced tea"], "Al": ["iced tea"]}))
    assert not lattice.set(zoe, add=cafe)
    change = lattice.add_object(f" Ren{SPLIT}", [cafe])
    assert change.difference.added_crosses == {f"Ren{COMPOSED}": [f"caf{kept}"]}
    lattice.reorder(cafe)
    lattice.remove_object(zoe)
    lattice.remove_attribute(cafe)
    assert lattice.context == Context({"Al": ["iced tea"], f"Ren{COMPOSED}": []})


def test_look_alikes_that_are_both_stored_stay_reachable(build):
    lattice = build(Context({COMPOSED: ["a"], SPLIT: ["b"]}))
    assert [lattice.find(objects=it).intent for it in (COMPOSED, SPLIT)] == [("a",), ("b",)]
    assert not lattice.sync(lattice.context)
    lattice.remove_object(COMPOSED)
    lattice.rename(SPLIT, COMPOSED)
    assert lattice.context.objects == (COMPOSED,)


def test_lattices_and_columns_are_found_too(cli, store, name, tmp_path):
    file = tmp_path / f"{name}{SPLIT}.csv"
    file.write_text(f"name,caf{COMPOSED},tea\nann,X,X\nbo,,X\n", "utf-8")
    cli("load", file, "--drop", f"caf{SPLIT}")
    assert store[name + COMPOSED].context.attributes == store[name + SPLIT].context.attributes
    assert store[name + SPLIT].context.attributes == ("tea",)
    assert "already" in cli("load", file, "--name", name + COMPOSED, code=1).err
