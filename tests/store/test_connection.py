"""Locks, leaders, refused commits and TLS: what is waited for, and what each failure says."""

import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from bolt_relay import COMMIT, CUT, ROUTE, RUN, relaying
from reference import paper_context
from stored import strays

from fcagraph import connect
from fcagraph.errors import StoreError
from fcagraph.store import connection
from fcagraph.store.header import lock_header
from fcagraph.store.statements import schema

NOT_A_LEADER = "Neo.ClientError.Cluster.NotALeader"
READ_ONLY = "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase"
TIMED_OUT = "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration"


@pytest.fixture
def relay(endpoint):
    with relaying(endpoint.uri) as running:
        yield running


def at_commits(relay, faults, after=b""):
    """Meet the commits of transactions that ran a query with this text with these faults."""
    faults, armed = list(faults), threading.local()

    def fault(tag, message):
        if tag == RUN:
            armed.now = after in message
        return faults.pop() if tag == COMMIT and armed.now and faults else None

    relay.fault = fault
    return faults


def blocked(graph, name):
    query = "SHOW TRANSACTIONS YIELD transactionId, status, parameters"
    while True:
        for id, status, parameters in graph(query):
            if status.startswith("Blocked") and parameters.get("name") == name:
                return id
        time.sleep(0.02)


def test_a_writer_waits_for_a_lock_past_its_own_timeout(store, name, graph, monkeypatch):
    """A server without db.lock.acquisition.timeout ends each wait in this way."""
    lattice = store.load(name, paper_context())
    monkeypatch.setattr("fcagraph.store.editing.TIMEOUT_SECONDS", 0.5)

    def while_locked(runner):
        lock_header(runner, name)
        edit = pool.submit(lattice.add_object, "5", "a")
        first = blocked(graph, name)
        while not edit.done() and first in str(graph("SHOW TRANSACTIONS YIELD transactionId")):
            time.sleep(0.05)
        return edit

    with ThreadPoolExecutor() as pool:
        assert store._connection.write(while_locked).result().revision == 2


def test_a_wait_that_an_operator_ends_stays_ended(store, name, graph):
    lattice = store.load(name, paper_context())

    def while_locked(runner):
        lock_header(runner, name)
        edit = pool.submit(lattice.add_object, "5", "a")
        graph("TERMINATE TRANSACTION $id", id=blocked(graph, name))
        return edit.exception(20)

    with ThreadPoolExecutor() as pool:
        assert "ended the wait for a lock" in str(store._connection.write(while_locked))
    assert lattice.revision == 1


def test_a_transaction_that_times_out_gets_one_more_try(relay, endpoint):
    def slow(runner):
        time.sleep(0.2)
        return schema.ping(runner)

    with connect(relay.uri(), endpoint.auth) as other:
        at_commits(relay, [TIMED_OUT])
        assert other._connection.write(slow, 0.2) in other.place
        left = at_commits(relay, [TIMED_OUT] * 3)
        with pytest.raises(StoreError):
            other._connection.write(slow, 0.2)
        assert len(left) >= 1


@pytest.mark.parametrize("code", [NOT_A_LEADER, READ_ONLY])
def test_only_a_routed_address_waits_for_a_leader(relay, endpoint, store, name, code, monkeypatch):
    store.load(name, paper_context())
    with connect(relay.uri(), endpoint.auth) as direct:
        left = at_commits(relay, [code] * 2)
        with pytest.raises(StoreError, match=f"takes no writes.*{relay.uri('neo4j')}"):
            direct[name].add_object("5", "a")
        assert len(left) == 1
    with connect(relay.uri("neo4j"), endpoint.auth) as routed:
        left = at_commits(relay, [code] * 3)
        assert routed[name].add_object("5", "a").revision == 2 and not left
        at_commits(relay, [code] * 1000)
        monkeypatch.setattr(connection, "_ELECTION_SECONDS", 0.1)
        with pytest.raises(StoreError, match="has no leader"):
            routed[name].add_object("6", "a")
    assert store[name].revision == 2


@pytest.mark.parametrize("batch", [b"CREATE (c:FormalConcept", b"SUBCONCEPT_OF]->"])
def test_a_refused_batch_is_written_again_but_not_one_of_unknown_outcome(
    relay, endpoint, name, graph, batch
):
    with connect(relay.uri("neo4j"), endpoint.auth) as other:
        left = at_commits(relay, [CUT], batch)
        with pytest.raises(StoreError, match=r"broke at a commit.*Nothing was stored"):
            other.load(name, paper_context())
        assert not left and name not in other and strays(graph) == 0
        passing = ["Neo.TransientError.Transaction.DeadlockDetected", NOT_A_LEADER]
        left = at_commits(relay, passing, batch)
        assert other.load(name, paper_context()).verify() and not left


def test_an_account_needs_no_home_database(relay, endpoint, store):
    database = store.place.split("'")[1]

    def no_home(tag, message):
        asks_for_home = tag == ROUTE and b"\x82db" not in message
        return "Neo.ClientError.Database.DatabaseNotFound" if asks_for_home else None

    relay.fault = no_home
    with connect(relay.uri("neo4j"), endpoint.auth, database) as other:
        assert other.cypher("RETURN 1 AS one") == [{"one": 1}]
    with (
        pytest.raises(StoreError, match="Check database= and"),
        connect(relay.uri("neo4j"), endpoint.auth) as other,
    ):
        other.list()


def test_only_an_address_from_the_environment_is_blamed_on_it(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(StoreError, match="does not answer") as caught:
            connect(uri)
        assert "NEO4J_URI" not in str(caught.value)
        monkeypatch.setenv("NEO4J_URI", uri)
        with pytest.raises(StoreError, match="from NEO4J_URI"):
            connect()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_failure_of_tls_names_its_cause(endpoint, tmp_path, monkeypatch, scheme):
    if "+s" in endpoint.uri:
        pytest.skip("This needs a server without TLS, to put its own in front.")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with relaying(endpoint.uri, tls) as relay:
        with pytest.raises(StoreError, match=r"certificate .* not trusted: self.signed"):
            connect(relay.uri(f"{scheme}+s"), endpoint.auth)
        with pytest.raises(StoreError, match=r"\+s in its scheme"):
            connect(relay.uri(scheme), endpoint.auth)
        connect(relay.uri(f"{scheme}+ssc"), endpoint.auth).close()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        connect(relay.uri(f"{scheme}+s"), endpoint.auth).close()
    with pytest.raises(StoreError, match=r"TLS handshake .* no TLS"):
        connect(f"{scheme}+s://{endpoint.uri.partition('://')[2]}", endpoint.auth)
