import json
from xml.etree import ElementTree

import pytest
from paths import ANIMALS
from reference import paper_context, random_context

from fcagraph import Context, Lattice
from fcagraph.errors import InputError, UnknownNameError


@pytest.fixture
def paper():
    return Lattice.build(paper_context())


def test_the_papers_example(paper):
    steps = paper.attenuate().run()
    assert [(step.step, step.deleted, step.rule) for step in steps] == [
        (0, "c", "leaf"),
        (1, "d", "leaf"),
        (2, "b", "branch"),
        (3, "e", "branch"),
        (4, "a", "leaf"),
    ]
    values = [
        {"a": 1.640625, "b": 1.813333, "c": 0.140625, "d": 0.515625, "e": 2.55},
        {"a": 1.640625, "b": 1.331667, "d": 0.515625, "e": 1.7},
        {"a": 1.640625, "b": 1.331667, "e": 1.7},
        {"a": 1.125, "e": 0.85},
        {"a": 0.75},
    ]
    assert [step.couplings for step in steps] == [pytest.approx(it, abs=1e-6) for it in values]
    assert paper.context == paper_context() and len(paper) == 10


@pytest.mark.parametrize(
    ("options", "deleted"),
    [
        ({"steps": 2}, "cd"),
        ({"steps": 0}, ""),
        ({"keep": 2}, "cdb"),
        ({"until_concepts": 8}, "c"),
        ({"keep": 1, "steps": 3}, "cdb"),
        ({"protect": ["c", "e"]}, "dab"),
    ],
)
def test_stopping_and_protecting(paper, options, deleted):
    assert "".join(step.deleted for step in paper.attenuate(**options)) == deleted


def test_steps_are_lazy_and_bad_requests_are_refused_at_once(paper):
    process = paper.attenuate()
    assert (next(process).deleted, len(process.steps)) == ("c", 1)
    with pytest.raises(InputError, match="steps="):
        process.apply()
    with pytest.raises(InputError, match="decay"):
        paper.attenuate(leaf_decay=0.9)
    with pytest.raises(UnknownNameError):
        paper.attenuate(protect="z")
    stale = paper.attenuate(steps=1)
    paper.add_object("5", "c")
    with pytest.raises(InputError, match="edited"):
        stale.apply()


def test_the_kernels_couplings_equal_cyphers_at_every_step(store, name):
    for seed in (2, 5):
        stored = store.load(
            f"{name}-{seed}", random_context(seed, 20, 7), min_support=seed // 5 * 2
        )
        for step in stored.attenuate():
            assert stored.coupling() == pytest.approx(step.couplings, rel=1e-12)
            explained = stored.explain_coupling(step.deleted)
            assert explained.coupling == pytest.approx(step.couplings[step.deleted])
            in_memory = Lattice.build(stored.context, seed // 5 * 2).explain_coupling(step.deleted)
            assert {it.leaf: it.path for it in explained.terms} == {
                it.leaf: it.path for it in in_memory.terms
            }
            stored.remove_attribute(step.deleted)


def test_the_command_saves_applies_and_is_undone(cli, store, name):
    stored = store.load(name, paper_context())
    steps = json.loads(cli("attenuate", name, "--json").out)
    assert [step["deleted"] for step in steps] == list("cdbea") and stored.revision == 1
    cli("attenuate", name, "--keep", 3, "--save-as", f"{name}-3")
    assert set(store[f"{name}-3"].context.attributes) == set("abe") and stored.revision == 1
    cli("attenuate", name, "--apply", code=2)
    assert "Revision 2" in cli("attenuate", name, "--steps", 3, "--apply").err
    assert set(stored.context.attributes) == set("ae") and stored.verify()
    cli("undo", name)
    assert stored.context == paper_context() and stored.verify()


def test_explain_shows_each_node_and_path(cli, store, name):
    store.load(name, paper_context())
    printed = cli("coupling", name, "--explain", "b")
    assert "1.813333, the sum of 3 shares" in printed.err
    assert printed.out.splitlines()[1].split() == [
        "0.850000",
        "1.000000",
        "0.850000",
        "1",
        "[b]",
        ">",
        "a(d)",
    ]
    assert "e > [b] > c" in printed.out


@pytest.mark.parametrize("attributes", [5, 40])
def test_plots_are_written_with_names_as_text(tmp_path, attributes):
    names = [f"$\\bad{{{number}$ <b>" for number in range(attributes)]
    process = Lattice.build(
        Context({name: names[at::3] for at, name in enumerate(names)})
    ).attenuate()
    for kind, start in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")):
        process.plot(tmp_path / f"steps.{kind}")
        assert (tmp_path / f"steps.{kind}").read_bytes().startswith(start)
    assert not ElementTree.parse(tmp_path / "steps.svg").findall(".//{*}b")
    with pytest.raises(InputError, match=r"\.svg"):
        process.plot(tmp_path / "steps.bmp")


def test_a_simplified_copy_and_its_backup_keep_forgotten_attributes_out_of_new_rows(tmp_path):
    file = ANIMALS
    process = Lattice.build(Context.read(file)).attenuate(keep=3)
    process.run()
    process.lattice().export(tmp_path / "simple.json")
    (tmp_path / "new.csv").write_text(file.read_text().splitlines()[0] + "\ndragon,X,X,X,X,X,X\n")
    for simple in (process.lattice(), Lattice.build(Context.read(tmp_path / "simple.json"))):
        simple.add_objects(simple.read(tmp_path / "new.csv"))
        assert len(simple.context.attributes) == len(simple.context.intent("dragon")) == 3
        simple.sync(simple.read(file), yes=True)
        assert simple.context == Context.read(file) and "fates" not in simple.reading
