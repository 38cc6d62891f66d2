"""What an editor, a notebook and a newcomer meet in the Python API."""

import inspect
import pickle
from typing import Any

import pandas as pd
import pytest
from paths import ANIMALS

import fcagraph
from fcagraph import Context, Lattice, Results, Store, StoredLattice
from fcagraph.api.context import ReadOptions
from fcagraph.errors import InputError, TooLargeError

FRAME = pd.DataFrame({"name": ["ann", "bo"], "a": [True, False], "b": [True, True]})
LIMITED = {
    "find": lambda it, **limit: it.find(**limit).extent,
    "join": lambda it, **limit: it.join(objects=["duck", "bat"], **limit).extent,
    "concepts": lambda it, **limit: it.concepts(**limit),
    "stability": lambda it, **limit: it.stability(**limit),
    "search": lambda it, **limit: it.search("", **limit),
    "implies": lambda it, **limit: it.implies((), "fur", **limit).counterexamples,
    "rules": lambda it, **limit: it.rules(min_confidence=0, **limit),
    "similar": lambda it, **limit: it.similar("duck", **limit),
    "cover": lambda it, **limit: it.cover(**limit).factors,
    "tree": lambda it, **limit: it.tree(**limit),
    "paths": lambda it, **limit: it.paths(**limit),
    "explain_coupling": lambda it, **limit: it.explain_coupling("fur", **limit).terms,
    "log": lambda it, **limit: it.log(**limit),
}


@pytest.fixture
def animals():
    return Lattice.build(Context.read(ANIMALS))


def test_the_package_lists_its_classes_and_results():
    assert {"Context", "Lattice", "connect", "Rule", "Change", "Concept"} <= set(dir(fcagraph))
    assert all(getattr(fcagraph, name).__name__ == name for name in fcagraph.__all__)


def test_no_method_hides_its_keywords():
    for kind in (Context, Lattice, StoredLattice, Store):
        for name, method in inspect.getmembers(kind, inspect.isroutine):
            if not name.startswith("_") and not name.startswith("query"):
                for it in inspect.signature(method).parameters.values():
                    assert (it.kind, it.annotation) != (it.VAR_KEYWORD, Any), name
    keywords = set(inspect.signature(Context.read).parameters)
    assert keywords == {"source", "like", *ReadOptions.__annotations__}


def check_limits(lattice):
    lattice.add_object("otter", ["swims", "fur"])
    for name, call in LIMITED.items():
        whole = list(call(lattice))
        assert len(whole) > 1, name
        for limit in (None, 0, 1, 10**30):
            assert list(call(lattice, limit=limit)) == whole[:limit], (name, limit)
        for limit in (-1, 1.5, "3"):
            with pytest.raises(InputError, match="whole number"):
                call(lattice, limit=limit)


def test_a_limit_means_the_same_everywhere(animals):
    check_limits(animals)


def test_a_limit_means_the_same_in_the_store(animals, store, name):
    check_limits(store.load(name, animals))


def test_a_context_cannot_be_changed(animals):
    context = animals.context
    for name in ("objects", "attributes", "reading", "incidences", "other"):
        with pytest.raises(AttributeError):
            setattr(context, name, ())
    context.reading["scales"]["fur"]["kind"] = "other"
    assert context.reading["scales"]["fur"]["kind"] == "boolean"
    assert pickle.loads(pickle.dumps(context)) == context


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda it: Context(FRAME), "Context.from_frame"),
        (lambda it: Context([("a", "b")]), "Context.from_pairs"),
        (lambda it: Context({"a": 5}), "list of names"),
        (lambda it: Context.read(FRAME), "path or an open file"),
        (lambda it: Lattice(it.context), "Lattice.build"),
        (lambda it: Lattice.build(FRAME), "Context.from_frame"),
        (lambda it: it.similar(["duck"]), "one object"),
        (lambda it: it.context.similar(["duck"]), "one object"),
        (lambda it: it.explain_coupling(["fur"]), "one attribute"),
        (lambda it: it.find([["fur"]]), "list of names"),
        (lambda it: it.add_object(["x"]), "one object"),
        (lambda it: it.rename(["duck"], "x"), "one object or attribute"),
        (lambda it: it.add_objects(FRAME), "takes a frame"),
        (lambda it: it.coupling("a"), "decay"),
    ],
)
def test_a_wrong_kind_of_argument_is_told_what_to_call(animals, call, words):
    with pytest.raises(InputError, match=words):
        call(animals)


def test_a_lattice_reads_a_frame_as_its_source_was_read():
    lattice = Lattice.build(Context.from_frame(FRAME, drop="b"))
    lattice.add_objects(lattice.read(FRAME.assign(name=["cy", "di"])))
    assert lattice.context == Context({"ann": "a", "bo": (), "cy": "a", "di": ()})


def test_messages_name_keywords_and_not_flags(animals):
    with pytest.raises(TooLargeError, match="min_support=4 fits"):
        Lattice.build(animals.context, max_concepts=9)
    with pytest.raises(fcagraph.FcaGraphError, match=r"allow=\['shrink'\], or yes=True"):
        animals.sync({"duck": []})


def test_results_convert_and_show(animals):
    change = animals.add_object("<b>", ["flies", "swims", "fur"])
    results = [
        *(call(animals) for name, call in LIMITED.items() if isinstance(call(animals), list)),
        *(animals.implications(), animals.cover(), animals.redundant(), animals.coupling()),
        *(animals.implies("flies", "feathers"), animals.attenuate().run(), change.created),
    ]
    assert len(results) == 16
    for result in results:
        frame = result.to_pandas()
        assert len(frame) and result._repr_html_().count("<tr>") == min(len(frame), 50) + 1
        assert "<b>" not in result._repr_html_()
    rules = animals.rules(min_confidence=0)
    assert isinstance(rules[:2], Results) and rules[:2] == [rules[0], rules[1]]
    assert rules[:0].to_pandas().columns.tolist() == rules.to_pandas().columns.tolist()
    assert rules.to_pandas()["lift"].tolist() == [rule.lift for rule in rules]
    assert pickle.loads(pickle.dumps(rules)).to_pandas().equals(rules.to_pandas())


def test_concepts_compare_in_the_order_of_the_lattice(animals):
    concepts, context = list(animals), animals.context
    for a in concepts:
        for b in concepts:
            within = set(context.extent(a.intent)) <= set(context.extent(b.intent))
            assert (a <= b, b >= a, a < b) == (within, within, within and a != b)
    assert animals.find(objects="duck") <= animals.find("flies") < concepts[0]
