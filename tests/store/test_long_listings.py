"""Long answers come from the lattice in memory, and no listing needs a large heap."""

import neo4j
import pytest
from bolt_relay import CUT, PULL, relaying
from reference import contranominal, paper_context

from fcagraph import Context, Lattice, connect
from fcagraph.api.store import Store
from fcagraph.errors import StoreError
from fcagraph.store import library
from fcagraph.store.address import Address
from fcagraph.store.connection import Connection

NO_MEMORY = "Neo.TransientError.General.MemoryPoolOutOfMemoryError"


@pytest.fixture
def short_pages(monkeypatch):
    for module in ("cypher_view", "walk", "coupling"):
        monkeypatch.setattr(f"fcagraph.store.{module}.LONGEST_PAGE", 3)


def listings(lattice):
    yield from (lattice.concepts(sort) for sort in ("support", "size", "stability"))
    yield lattice.concepts(reverse=True, offset=1, limit=5)
    yield lattice.concepts(introducing="any")
    yield lattice.rules(min_confidence=0)
    yield lattice.tree()
    yield lattice.paths()
    for attribute in lattice.context.attributes[:3]:
        for limit in (None, 2, 4):
            terms = lattice.explain_coupling(attribute, limit=limit).terms
            yield [(it.node, it.leaf, it.path, round(it.share, 9)) for it in terms]


@pytest.mark.parametrize("least", [None, 2])
def test_long_listings_equal_those_in_memory_and_follow_edits(store, name, short_pages, least):
    stored = store.load(name, contranominal(5), min_support=least)
    memory = Lattice.build(contranominal(5), least)
    assert list(listings(stored)) == list(listings(memory))
    for lattice in (store[name], memory):
        lattice.add_object("new", memory.context.attributes[:2])
    assert list(listings(stored)) == list(listings(memory))


def test_only_a_long_answer_imports_numba(store, name, spawn):
    store.load(name, contranominal(5))
    code = """
import sys, fcagraph, fcagraph.store.cypher_view
fcagraph.store.cypher_view.LONGEST_PAGE = 8
lattice = fcagraph.connect()[sys.argv[1]]
lattice.concepts("size", offset=20, limit=8), lattice.rules(limit=8), lattice.tree()
lattice.concepts(min_support=4), lattice.rules(min_support=4)
print("numba" in sys.modules, len(lattice.concepts()), "numba" in sys.modules)"""
    printed, errors = spawn(code, name).communicate()
    assert printed.split() == ["False", "32", "True"], errors


def test_a_question_that_the_server_has_no_memory_for_is_still_answered(store, endpoint, name):
    stored = store.load(name, paper_context())
    sent = []

    def fault(tag, message):
        sent.append(message)
        return NO_MEMORY if tag == PULL and b"$limit" in sent[-2] else None

    with relaying(endpoint.uri) as relay, connect(relay.uri(), endpoint.auth) as other:
        relay.fault = fault
        for question in ("find", "rules", "concepts", "stability"):
            assert getattr(other[name], question)() == getattr(stored, question)()
        assert other[name].similar("1") == stored.similar("1")
        with pytest.raises(StoreError, match="too little memory"):
            other[name].query("rules")


def test_a_query_that_ended_the_managed_server_is_not_repeated(endpoint, monkeypatch):
    sent, revived = [], []

    def fault(tag, message):
        sent.append(message)
        return CUT if b"too much" in message else None

    monkeypatch.setattr(Connection, "_revive", lambda self: revived.append(self))
    with relaying(endpoint.uri) as relay:
        relay.fault = fault
        with (
            Store(Connection(Address(relay.uri(), endpoint.auth, None, managed=True))) as store,
            pytest.raises(StoreError, match=r"stopped during this query.*FCAGRAPH_HEAP"),
        ):
            store.cypher("RETURN 'too much'")
    assert len(revived) == sum(b"too much" in it for it in sent) == 1


def test_a_page_of_rules_or_of_terms_takes_little_of_the_heap(store, endpoint, name):
    """512 MB leave mushroom 240 bytes for each link, and 1,400 for each concept."""
    rows = {object: [*row, "all"] for object, row in contranominal(12).rows()}
    cube = store.load(name, Context(rows))

    def peak(which, **given):
        query = library.query(which)
        values = query.values({"name": name, "limit": 5, **given})
        summary = driver.execute_query(f"PROFILE CYPHER 5 {query.text}", values).summary
        return summary.profile["args"]["GlobalMemory"]

    quiet = {"notifications_min_severity": "OFF", "telemetry_disabled": True}
    with neo4j.GraphDatabase.driver(endpoint.uri, auth=endpoint.auth, **quiet) as driver:
        assert peak("rules", minConfidence=0) < 120 * cube.link_count
        assert peak("explain_coupling", attribute="all") < 200 * len(cube)
