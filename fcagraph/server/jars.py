"""Neo4j's jars: listed in a lock, downloaded to the user's cache, and checked against the lock."""

import hashlib
import os
import ssl
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from fcagraph.core.reporting import Progress, log, silent
from fcagraph.core.text import counted
from fcagraph.errors import ServerError
from fcagraph.server.home import disk_errors, exclusively

if TYPE_CHECKING:
    import requests

LOCKS = Path(__file__).parent
THREADS = 8
ATTEMPTS = 3


class Jar(NamedTuple):
    sha256: str
    path: str  # Relative to a Maven repository.

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class _DownloadError(Exception):
    """Why one jar did not arrive."""


def read_lock(lock: Path) -> list[Jar]:
    return [Jar(*line.split()) for line in lock.read_text(encoding="ascii").splitlines()]


def cache() -> Path:
    if chosen := os.environ.get("FCAGRAPH_CACHE"):
        return Path(chosen).expanduser().resolve()
    import platformdirs

    return platformdirs.user_cache_path("fcagraph", appauthor=False)


def install(lock: Path, progress: Progress = silent) -> Path:
    """The folder with the lock's jars, after fetching any that are missing or damaged."""
    folder = cache() / lock.stem
    with disk_errors(folder, "FCAGRAPH_CACHE"):
        if not (missing := _missing(read_lock(lock), folder)):
            return folder  # Nothing was written, so a cache may be read-only.
        folder.mkdir(parents=True, exist_ok=True)
        with exclusively(folder / "lock", "Waiting for another command that is downloading Neo4j."):
            if missing := _missing(missing, folder):
                log.info(f"Downloading {lock.stem} ({counted(len(missing), 'jar')}) to {folder}.")
                _download(missing, folder, progress)
    return folder


def _missing(jars: list[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if _sha256(folder / jar.name) != jar.sha256]


def _sha256(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def _repository() -> str:
    if mirror := os.environ.get("FCAGRAPH_MAVEN_MIRROR"):
        return mirror.rstrip("/")
    from jgo.constants import MAVEN_CENTRAL_URL

    return str(MAVEN_CENTRAL_URL)


def _download(jars: list[Jar], folder: Path, progress: Progress) -> None:
    import requests

    repository = _repository()
    give_up = Event()
    with requests.Session() as session, ThreadPoolExecutor(THREADS) as pool:
        # SSL_CERT_FILE or the system's file, which has an employer's own certificates.
        session.verify = ssl.get_default_verify_paths().cafile or True
        try:
            tasks = [
                pool.submit(_fetch, session, f"{repository}/{jar.path}", jar, folder, give_up)
                for jar in jars
            ]
            for done, task in enumerate(as_completed(tasks), 1):
                task.result()
                progress(f"Downloading {folder.name}", done, len(jars))
        except _DownloadError as error:
            raise ServerError(
                f"Cannot download {error}. Try again, or name a mirror in FCAGRAPH_MAVEN_MIRROR. "
                f"To install offline, copy the folder {folder.name} from the cache of a machine "
                f"that has it (fcagraph server status shows where) into {folder.parent}."
            ) from error
        finally:
            give_up.set()


def _fetch(session: "requests.Session", url: str, jar: Jar, folder: Path, give_up: Event) -> None:
    """Download one jar. It gets its name only when it is whole and its sum is right."""
    import requests

    partial = folder / f"{jar.name}.part"
    try:
        for attempt in range(ATTEMPTS):
            if give_up.wait(0.3 * attempt):
                return
            try:
                with (
                    session.get(url, stream=True, timeout=(10, 30)) as response,
                    partial.open("wb") as file,
                ):
                    response.raise_for_status()
                    for chunk in response.iter_content(1 << 16):
                        if give_up.is_set():
                            return
                        file.write(chunk)
            except requests.RequestException as error:
                reason = _reason(error, url)
                continue
            if _sha256(partial) == jar.sha256:
                partial.replace(folder / jar.name)
                return
            reason = "what arrived does not have the locked SHA-256 sum"
        raise _DownloadError(f"{jar.name}: {reason}")
    finally:
        partial.unlink(missing_ok=True)


def _reason(error: "requests.RequestException", url: str) -> str:
    """The cause in our own words, since the library's may repeat a password in the address."""
    from requests import exceptions

    if isinstance(error, ValueError):
        return "FCAGRAPH_MAVEN_MIRROR or the proxy is not an http:// or https:// address"
    host = urlsplit(url).hostname
    match error:
        case exceptions.HTTPError(response=response) if response is not None:
            return f"{host} answered with HTTP {response.status_code}"
        case exceptions.SSLError():
            return f"no trusted connection to {host} (REQUESTS_CA_BUNDLE names your certificates)"
        case exceptions.ProxyError():
            return f"the proxy does not connect to {host} (see HTTPS_PROXY)"
        case exceptions.ChunkedEncodingError():
            return f"the connection to {host} broke off"
    return f"{host} does not answer"
