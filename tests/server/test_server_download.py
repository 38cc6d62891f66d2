"""Downloads, from a mirror on loopback that can be told to misbehave."""

import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fcagraph.errors import ServerError
from fcagraph.server import download, jars

FILES = {f"org/example/{name}/1/{name}-1.jar": name.encode() * 100_000 for name in "abc"}
CONTENTS = {path.rpartition("/")[2]: content for path, content in FILES.items()}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = FILES[self.path.partition("/maven/")[2]]
        faults = self.server.faults
        fault = faults.pop() if faults and self.path.endswith("b-1.jar") else None
        self.send_response(404 if fault == "absent" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:500], "altered": content.upper()}.get(fault, content))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.faults = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("FCAGRAPH_MAVEN_MIRROR", f"{server.url}/maven/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def lock(tmp_path, monkeypatch, mirror):
    monkeypatch.setenv("FCAGRAPH_CACHE", str(tmp_path / "cache"))
    lines = [f"{hashlib.sha256(content).hexdigest()}  {path}\n" for path, content in FILES.items()]
    path = tmp_path / "example-1.lock"
    path.write_text("".join(lines))
    return path


@pytest.fixture
def dead_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.jar*")}


def test_each_jar_is_downloaded_once(lock, mirror):
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(jars.install, [lock] * 3))
    assert contents(folder) == CONTENTS
    assert len(mirror.asked) == len(FILES)


def test_a_damaged_jar_is_replaced(lock, mirror):
    folder = jars.install(lock)
    (folder / "a-1.jar").write_bytes(b"rot")
    steps = []
    jars.install(lock, lambda stage, done, total: steps.append((done, total)))
    assert contents(folder) == CONTENTS
    assert steps == [(1, 1)]


def test_passing_faults_heal(lock, mirror):
    mirror.faults = ["cut", "altered"]
    assert contents(jars.install(lock)) == CONTENTS
    assert not mirror.faults


@pytest.mark.parametrize(
    ("fault", "cause"), [("cut", "broke off"), ("altered", "SHA-256"), ("absent", "HTTP 404")]
)
def test_a_lasting_fault_is_named_and_leaves_no_bad_file(lock, mirror, fault, cause):
    mirror.faults = [fault] * download.ATTEMPTS
    with pytest.raises(ServerError, match=f"b-1.jar: .*{cause}.*To install offline"):
        jars.install(lock)
    assert contents(jars.cache() / lock.stem).keys() <= {"a-1.jar", "c-1.jar"}
    assert contents(jars.install(lock)) == CONTENTS


def test_an_unreachable_mirror_keeps_its_password_to_itself(lock, dead_port, monkeypatch):
    monkeypatch.setenv("FCAGRAPH_MAVEN_MIRROR", f"http://me:secret@127.0.0.1:{dead_port}")
    with pytest.raises(ServerError, match="does not answer") as caught:
        jars.install(lock)
    assert "secret" not in str(caught.value)


def test_the_proxy_is_used(lock, mirror, dead_port, monkeypatch):
    monkeypatch.setenv("FCAGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{dead_port}/maven")
    monkeypatch.setenv("http_proxy", mirror.url)
    monkeypatch.delenv("no_proxy")
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert contents(jars.install(lock)) == CONTENTS


def test_a_copied_folder_installs_offline(lock, mirror):
    folder = jars.cache() / lock.stem
    folder.mkdir(parents=True)
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)
    assert jars.install(lock) == folder
    assert not mirror.asked
