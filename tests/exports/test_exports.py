import csv
import json
import re

import networkx
import pytest
from reference import Reference, memory_picture, paper_context, random_context

from fcagraph import Context, Lattice
from fcagraph.errors import InputError

NASTY = ["=1+1", '"}]; evil -> x', "<b>&amp;", "back\\N\\", "\x1b[2J\nx", "\uffff", "größe"]


@pytest.fixture
def nasty():
    return Lattice.build(Context({name: NASTY[at : at + 3] for at, name in enumerate(NASTY)}))


def links_and_edges(lattice):
    picture = Reference.of(lattice).picture()
    return picture, {(parent, id) for id, (parent, _) in picture.tree.items() if parent}


@pytest.mark.parametrize("ending", ["cxt", "csv", "tsv", "xlsx", "json", "json.gz"])
def test_a_context_export_loads_back_to_the_same_lattice(tmp_path, ending):
    for seed in range(12):
        lattice = Lattice.build(random_context(seed))
        lattice.export(tmp_path / f"context.{ending}")
        again = Lattice.build(Context.read(tmp_path / f"context.{ending}"))
        assert memory_picture(again) == memory_picture(lattice)


@pytest.mark.parametrize("what", ["context", "lattice", "tree"])
def test_json_moves_a_lattice_with_its_scales_threshold_and_order(cli, store, name, tmp_path, what):
    rows = [f"p{n},{n * 7 % 50},{'ab'[n % 2]}" for n in range(40)]
    (tmp_path / "people.csv").write_text("\n".join(["who,age,team", *rows]))
    cli("load", tmp_path / "people.csv", "--name", name, "--min-support", "10%")
    cli("reorder", name, "team=b")
    cli("export", name, tmp_path / "backup.json", "--what", what)
    cli("load", tmp_path / "backup.json", "--name", f"{name}-2")
    first, second = store[name].definition, store[f"{name}-2"].definition
    assert (second.context, second.settings) == (first.context, first.settings)
    assert second.min_support == 4 and second.pinned[0] == "team=b"
    assert store[f"{name}-2"].context.reading["scales"] == store[name].context.reading["scales"]


def test_json_and_csv_hold_every_concept_and_link(nasty, tmp_path):
    picture, _ = links_and_edges(nasty)
    nasty.export(tmp_path / "l.json", "lattice")
    document = json.loads((tmp_path / "l.json").read_text("utf-8"))
    concepts = {it["id"]: (tuple(it["intent"]), it["support"]) for it in document["concepts"]}
    assert (concepts, set(map(tuple, document["links"]))) == (picture.concepts, picture.links)
    owners = {name: it["id"] for it in document["concepts"] for name in it["objects"]}
    assert owners == picture.object_concepts

    nasty.export(tmp_path / "l.csv", "lattice")
    with (tmp_path / "l.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(it["id"], up) for it in rows for up in json.loads(it["upper"])} == picture.links
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_the_exported_tree_is_the_tree(nasty, tmp_path):
    nasty.export(tmp_path / "t.json", "tree")
    nodes = json.loads((tmp_path / "t.json").read_text("utf-8"))["tree"]
    assert sorted(tuple((it | {"label": tuple(it["label"])}).values()) for it in nodes) == sorted(
        (it.id, it.parent, it.label, it.support, it.depth, it.degree, it.kind)
        for it in nasty.tree()
    )


@pytest.mark.parametrize("what", ["lattice", "tree"])
def test_graph_formats_keep_names_as_text(nasty, tmp_path, what):
    picture, tree_edges = links_and_edges(nasty)
    edges = picture.links if what == "lattice" else tree_edges
    nasty.export(tmp_path / "g.graphml", what)
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    assert set(graph.edges) == set(nasty.to_networkx(tree=what == "tree").edges) == edges
    assert {a for _, it in graph.nodes(data=True) for a in json.loads(it["treeLabel"])} == set(
        NASTY
    )

    nasty.export(tmp_path / "g.dot", what)
    text = (tmp_path / "g.dot").read_text("utf-8")
    outside_labels = re.sub(r'label="(?:[^"\\]|\\.)*"', "", text)
    assert set(re.findall(r'"(\w+)" -> "(\w+)"', outside_labels)) == edges
    assert "evil" not in outside_labels and "\x1b" not in text


def test_to_pandas():
    frame = Lattice.build(paper_context()).to_pandas()
    assert frame["support"].tolist() == [4, 3, 3, 3, 2, 2, 2, 1, 1, 0]
    assert frame["upper"].map(len).sum() == 15 and frame.loc["0", "intent"] == []


def test_a_refused_export_leaves_the_old_file(nasty, tmp_path):
    (tmp_path / "old.cxt").write_text("kept")
    for file, what in (("old.cxt", None), ("old.cxt", "tree"), ("old.doc", None)):
        with pytest.raises(InputError):
            nasty.export(tmp_path / file, what)
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("old.cxt", "kept")]
