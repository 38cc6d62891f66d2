"""A lattice whose source is a query on the user's own graph."""

import json
import shlex

import pytest
from manual import blocks
from paths import ROOT

from fcagraph import Context
from fcagraph.errors import ConfirmationError, InputError

GUIDE = blocks(ROOT / "docs/guides/own-graph.md")
CREATE, *QUESTIONS = [text for kind, text in GUIDE if kind == "cypher"]
PAIRS = "MATCH (u:User) OPTIONAL MATCH (u)-[:MAY]->(p) RETURN u, p"
TABLE = "MATCH (u:User) RETURN u, u.team AS team, u.years AS years, [(u)-[:MAY]->(p) | p] AS may"


@pytest.fixture
def users(graph):
    graph(CREATE)
    yield
    graph("MATCH (n:User|Permission) DETACH DELETE n")


@pytest.fixture
def links(graph, users):
    query = (
        "MATCH (ours)-[:STANDS_FOR]->(theirs) RETURN ours.name, coalesce(theirs.id, theirs.name)"
    )
    return lambda: sorted(map(tuple, graph(query)))


def test_the_guide(users, cli, graph, name):
    def own(text):
        return text.replace("access", f"{name}-a").replace("staff", f"{name}-s")

    for line in [line for kind, text in GUIDE if kind == "sh" for line in text.splitlines()]:
        printed = cli(*shlex.split(own(line))[1:])
    assert "years>=9" in printed.out
    linked, by_name = (graph(own(it)) for it in QUESTIONS)
    assert linked == [[2, "web"], [3, "ops"]] and by_name == [[["read", "write"]]]


def test_links_follow_the_graph_and_are_no_attachments(store, graph, name, links, monkeypatch):
    lattice = store.load(name, store.read_context(PAIRS, link=True))
    permissions = [(it, it) for it in ("deploy", "read", "write")]
    assert links() == [("1", 1), ("2", 2), ("3", 3), ("4", 4), *permissions]
    assert not store.attachments(name) and lattice.verify()
    # The same user as a new node changes no cross, but the link has to follow.
    graph("MATCH (u:User {id: 4})-[:MAY]->(p) DETACH DELETE u CREATE (:User {id: 4})-[:MAY]->(p)")
    assert not lattice.sync(dry_run=True) and ("4", 4) not in links()
    assert not lattice.sync() and ("4", 4) in links()
    graph("MATCH (u:User {id: 4}) SET u.id = 5")
    monkeypatch.setattr("fcagraph.store.node_links._PER_TRANSACTION", 1)
    with lattice.batch():
        lattice.sync(allow="shrink")
    assert links() == [("1", 1), ("2", 2), ("3", 3), ("5", 5), *permissions]
    monkeypatch.setattr("fcagraph.store.editing._HUGE", 0)
    lattice.remove_object("1")
    assert links() == [("2", 2), ("3", 3), ("5", 5), *permissions]
    lattice.sync(store.read_context(PAIRS), yes=True)
    assert links() == [] and "link" not in lattice.reading


def test_a_node_that_went_meanwhile_is_not_linked(store, graph, name, links, caplog):
    context = store.read_context(PAIRS, link=True)
    graph("MATCH (u:User {id: 4}) SET u.id = 5")
    store.load(name, context)
    assert len(links()) == 6 and "1 node of the query could not be found" in caplog.text
    store.drop(name)
    assert links() == [] and graph("MATCH (u:User) RETURN count(u)") == [[4]]


def test_a_table_keeps_its_scales_and_parameters(store, graph, name, links):
    graph("MATCH (p:Permission {name: 'deploy'}) SET p.name = 'deploy;prod'")
    query = TABLE.replace("RETURN", "WHERE u.years < $most RETURN")
    context = store.read_context(query, {"most": 10}, link=True, scale={"years": "bins:0,5"})
    lattice = store.load(name, context)
    assert set(lattice.context.intent("3")) == {
        *("team=ops", "years>=5", "may=read", "may=write", "may=deploy;prod")
    }
    assert ("may=deploy;prod", "deploy;prod") in links() and not lattice.sync()
    graph("CREATE (:User {id: 5, team: 'web', years: 4}), (:User {id: 6, years: 12})")
    assert lattice.sync().difference.added_objects == ["5"] and ("5", 5) in links()
    assert set(lattice.context.intent("5")) == {"team=web", "0<=years<5"}


def test_a_node_called_na_counts_and_a_dropped_column_stays_out(store, graph, name, users):
    graph("MATCH (p:Permission {name: 'read'}) SET p.name = 'NA'")
    lattice = store.load(name, store.read_context(TABLE, drop="years"))
    assert len(lattice.context.extent("may=NA")) == 4 and not lattice.sync()
    query = "MATCH (u:User) RETURN u, u.years AS years"
    assert store.read_context(query, like=lattice.reading).attributes == ()


def test_more_columns_as_pairs(store, users):
    query = "MATCH (u:User)-[:MAY]->(p) RETURN u, p, u.team AS team"
    with pytest.raises(InputError, match="one row for each object"):
        store.read_context(query)
    assert store.read_context(query, object="u", attribute="p") == store.read_context(PAIRS)


def test_two_nodes_never_share_a_name(store, graph, name, users):
    graph("MATCH (u:User) SET u.name = u.team, u.mail = u.id + '@x'")
    assert set(store.read_context(PAIRS).objects) == {"1", "2", "3", "4"}
    graph("MATCH (u:User) REMOVE u.id")
    with pytest.raises(InputError, match=r"2 have the 'name' .* would do: 'mail', 'years'"):
        store.read_context(PAIRS)
    lattice = store.load(name, store.read_context(PAIRS, name_by="mail"))
    graph("CREATE (:User {mail: '1@x'})")
    with pytest.raises(InputError, match="2 have the 'mail' '1@x'"):
        lattice.sync()


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("RETURN 1", {}, "two columns"),
        ("RETURN 'a', 'b'", {"link": True}, "returns nodes"),
        ("MATCH (u:User)-[r]->() RETURN u, r", {}, "relationship"),
        (PAIRS, {"name_by": "x=id"}, "no column 'x'"),
        (PAIRS, {"name_by": "mail"}, "named by 'mail'"),
        (PAIRS, {"parameters": {"n": float("nan")}}, "JSON values"),
    ],
)
def test_refusals(store, users, query, options, message):
    with pytest.raises(InputError, match=message):
        store.read_context(query, **options)


def test_no_query_in_a_backup_or_its_history_is_run_unasked(store, name, users, cli, tmp_path):
    query = TABLE.replace("RETURN", "WHERE u.team <> $team RETURN")
    lattice = store.load(name, store.read_context(query, {"team": "1"}, scale="years=ordinal"))
    lattice.sync(store.read_context(PAIRS), yes=True)
    lattice.export(backup := tmp_path / "backup.json")
    assert json.loads(backup.read_text())["history"]["revisions"][1]["difference"]
    copy = store.load(f"{name}-copy", backup)
    with pytest.raises(ConfirmationError, match="came from a backup"):
        copy.sync(yes=True)
    copy.undo()
    accept = cli("sync", copy.name, code=1).err.splitlines()[-1]
    cli(*shlex.split(accept)[1:])
    assert not copy.sync() and copy.context == lattice.at(1).context != Context({})
