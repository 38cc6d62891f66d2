"""Edits of a stored lattice, against a real Neo4j."""

import os
import random

import pytest
from random_edits import Model, check_change, random_edit
from reference import Reference, contranominal, paper_context, random_context
from stored import stored_picture, strays

from fcagraph import Context, Lattice
from fcagraph.errors import DuplicateNameError, StoreError, TooLargeError, UnknownNameError


def run_edits(store, graph, name, seed, steps):
    rng, context = random.Random(seed), random_context(seed)
    model = Model(context, rng.choice([0, 0, 1, 2, 3]))
    # Two handles take turns, so each is often out of date.
    handles = [store.load(name, context, min_support=model.min_support), store[name]]
    before, revision = model.reference().picture(), 1
    for step in range(steps):
        change = random_edit(rng, rng.choice([*handles, store[name]]), model)
        after = model.reference().picture()
        assert stored_picture(graph, name, model.context()) == after, (seed, step, change)
        check_change(change, before, after)
        before, revision = after, revision + bool(change)
        assert change.revision == handles[0].revision == revision
    assert [entry.number for entry in handles[0].log()] == list(range(revision, 0, -1))
    assert handles[0].verify()


@pytest.mark.parametrize("seed", range(int(os.environ.get("FCAGRAPH_FUZZ_ROUNDS", 8))))
def test_any_edit_equals_a_fresh_load(store, graph, name, seed):
    run_edits(store, graph, name, seed, 25)


def test_a_large_edit_goes_by_reload(store, graph, name, monkeypatch):
    monkeypatch.setattr("fcagraph.store.editing._HUGE", 12)
    run_edits(store, graph, name, 20, 25)
    assert strays(graph) == 0


def test_history_survives_replace(store, name, graph):
    stored = store.load(name, paper_context(), order="e")
    stored.add_object("5", ["c"])
    store.load(name, contranominal(4), min_support=2, replace=True)
    stored.undo()
    assert stored.undo().summary == "undo revision 2 (add object '5')"
    assert stored_picture(graph, name, paper_context()) == Reference(paper_context()).picture()
    assert (stored.info().pinned_order, stored.info().min_support, stored.revision) == (True, 0, 5)


def test_refused_edits_and_dry_runs_write_nothing(store, name, graph):
    stored = store.load(name, paper_context(), max_concepts=11)
    with pytest.raises(TooLargeError):
        stored.add_object("5", list("acd"))
    with pytest.raises(DuplicateNameError):
        stored.add_object("1")
    assert stored.remove_object("1", dry_run=True).counts["removed"] == 5
    assert stored.revision == 1 and stored.context == paper_context()
    assert stored_picture(graph, name, paper_context()) == Reference(paper_context()).picture()


def test_a_handle_notices_a_drop_and_a_new_lattice_of_that_name(store, name):
    stored = store.load(name, paper_context())
    store.drop(name)
    with pytest.raises(UnknownNameError):
        stored.add_object("5")
    store.load(name, Context({"x": ["y"]}))
    stored.add_object("5", ["y"])
    assert stored.context == Context({"x": ["y"], "5": ["y"]})


def test_an_edit_stops_at_a_graph_that_was_tampered_with(store, name, graph):
    stored = store.load(name, paper_context())
    graph(
        "MATCH (l:ConceptLattice {name: $name}) "
        "MATCH (c:FormalConcept {latticeKey: l.key, intent: ['e']}) DETACH DELETE c",
        name=name,
    )
    with pytest.raises(StoreError, match="repair=True"):
        stored.add_object("5", ["e"])
    assert stored.revision == 1


def test_a_store_and_its_lattices_can_be_iterated(store, name):
    lattice = Lattice.build(paper_context(), max_concepts=float("inf"))
    stored = store.load(name, lattice)
    assert name in list(store) and store.place in repr(store)
    assert set(stored) == set(lattice) and set(stored.links()) == set(lattice.links())
    with pytest.raises(TooLargeError):
        store.load(name, lattice, max_concepts=3, replace=True)


def test_without_objects_every_coupling_is_zero(store, name):
    stored = store.load(name, Context({}, ["a"]))
    assert stored.coupling() == {"a": 0} and stored.explain_coupling("a").terms == []


def test_the_log_tells_of_a_new_threshold(store, name):
    store.load(name, paper_context())
    stored = store.load(name, paper_context(), min_support=2, replace=True)
    assert stored.log(1)[0].summary == "replace: set the minimum support to 2"
