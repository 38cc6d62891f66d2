"""Download jars from a Maven repository."""

import os
import ssl
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

import requests
from jgo.constants import MAVEN_CENTRAL_URL
from requests import exceptions

from fcagraph.core.reporting import Progress
from fcagraph.errors import ServerError
from fcagraph.server.jar_locks import Jar, sha256_of
from fcagraph.server.settings import server_command

THREADS = 8
ATTEMPTS = 3


class _DownloadError(Exception):
    """One jar did not arrive. The message says why."""


def download(jars: list[Jar], folder: Path, progress: Progress) -> None:
    repository = (os.environ.get("FCAGRAPH_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    give_up = Event()
    with requests.Session() as session, ThreadPoolExecutor(THREADS) as pool:
        # Use SSL_CERT_FILE or the system's file, where an employer's own certificates are kept.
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
                f"that has it ({server_command('status')} shows where) into {folder.parent}."
            ) from error
        finally:
            give_up.set()


def _fetch(session: requests.Session, url: str, jar: Jar, folder: Path, give_up: Event) -> None:
    """Download one jar. It gets its name only when it is whole and its sum is right."""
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
            if sha256_of(partial) == jar.sha256:
                partial.replace(folder / jar.name)
                return
            reason = "what arrived does not have the locked SHA-256 sum"
        raise _DownloadError(f"{jar.name}: {reason}")
    finally:
        partial.unlink(missing_ok=True)


def _reason(error: requests.RequestException, url: str) -> str:
    """Describe the cause ourselves, since the library's text may show a password in the address."""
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
