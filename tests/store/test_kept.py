"""Items that are kept beside a lattice last through every change, and stay tied to concepts."""

import random

import pytest
from random_edits import Model, random_edit
from reference import random_context
from stored import strays

from fcagraph import Context, Lattice
from fcagraph.core.consent import Consent
from fcagraph.edits.kept import KeptItem
from fcagraph.errors import ConfirmationError, DuplicateNameError

GRANTS = {"ann": ["read", "write"], "bob": ["read"], "cy": ["pay"]}
CLERK = KeptItem("role", "clerk", ("read", "write"), ("ann",), {"fixed": True})
ITEMS = "MATCH (:ConceptLattice {name: $name})-[:KEEPS]->(k) "


def keep(lattice, *items, **consent):
    lattice._keep("role", lambda head, history, old: items, Consent.of(**consent))


@pytest.fixture(params=["memory", "stored"])
def lattice(request):
    context = Context.from_dict(GRANTS)
    if request.param == "memory":
        return Lattice.build(context)
    return request.getfixturevalue("store").load(request.getfixturevalue("name"), context)


def test_items_follow_renames_and_make_no_revision(lattice):
    keep(lattice, CLERK)
    keep(lattice, dry_run=True)
    assert (lattice._kept("role"), lattice.revision) == ([CLERK], 1)
    lattice.rename("ann", "anne")
    lattice.rename("read", "zoom")
    [item] = lattice._kept("role")
    assert (item.attributes, item.objects) == (("write", "zoom"), ("anne",))
    assert lattice.at(1)._kept("role") == [CLERK]
    with pytest.raises(DuplicateNameError):
        keep(lattice, CLERK, CLERK)
    lattice.undo(), lattice.undo()
    assert lattice._kept("role") == [CLERK]


def test_a_name_that_is_gone_never_comes_to_mean_something_else(lattice):
    keep(lattice, CLERK)
    lattice.remove_attribute("write")
    lattice.rename("pay", "write")
    assert lattice._kept("role")[0].attributes == ("read", "write (removed)")
    lattice.undo(), lattice.undo()
    assert lattice._kept("role") == [CLERK]


def test_a_sync_that_takes_back_a_rename_is_followed(lattice):
    lattice.rename("read", "view")
    keep(lattice, KeptItem("role", "viewer", ("view",)))
    lattice.sync(Context.from_dict(GRANTS), yes=True)
    assert lattice._kept("role")[0].attributes == ("read",)
    lattice.undo()
    assert lattice._kept("role")[0].attributes == ("view",)


@pytest.mark.parametrize(("seed", "threshold", "reloads"), [(1, 0, 0), (4, 2, 0), (7, 0, 1)])
def test_ties_stay_current(store, graph, name, monkeypatch, seed, threshold, reloads):
    if reloads:
        monkeypatch.setattr("fcagraph.store.editing._HUGE", 12)
    rng, context = random.Random(seed), random_context(seed)
    model, stored = Model(context, threshold), store.load(name, context, min_support=threshold)
    for step in range(12):
        if step % 6 == 0:
            sets = ([a for a in sorted(model.attributes) if rng.random() < 0.3] for _ in range(8))
            keep(store[name], *(KeptItem("role", str(n), tuple(it)) for n, it in enumerate(sets)))
        random_edit(rng, stored, model)
        intents = [set(intent) for intent, _ in model.reference().picture().concepts.values()]
        now = model.context()
        ties = graph(ITEMS + "RETURN k.attributes, [(k)-[:TIED_TO]->(c) | c.intent]", name=name)
        assert len(ties) == 8
        for attributes, tied in ties:
            known = model.attributes.issuperset(attributes)
            closure = set(now.intent(now.extent(attributes))) if known else None
            assert list(map(set, tied)) == [closure] * (closure in intents), (step, attributes)
    assert not store.attachments(name)
    store.drop(name)
    assert strays(graph) == 0


def test_attachments_stay_with_an_item_and_are_guarded(store, graph, name):
    stored = store.load(name, Context(GRANTS))
    keep(stored, CLERK)
    graph(ITEMS + "SET k.owner = 'Finance'", name=name)
    keep(stored, KeptItem("role", "scribe", CLERK.attributes, CLERK.objects, CLERK.details))
    assert graph(ITEMS + "RETURN k.name, k.owner", name=name) == [["scribe", "Finance"]]
    assert [(it["role"], it["support"]) for it in stored.query("roles")] == [("scribe", 1)]
    assert store.attachments(name).properties == 1
    with pytest.raises(ConfirmationError):
        keep(stored)
    keep(stored, yes=True)
    assert graph("MATCH (l:ConceptLattice {name: $name}) RETURN l.kept", name=name) == [[None]]


def test_a_repair_mends_a_tie(store, graph, name):
    stored = store.load(name, Context(GRANTS))
    keep(stored, CLERK)
    graph(ITEMS + "MATCH (k)-[tie:TIED_TO]->() DELETE tie", name=name)
    assert stored.verify(repair=True).differences[0].startswith("role 'clerk'")
    assert stored.verify() and stored._kept("role") == [CLERK]
