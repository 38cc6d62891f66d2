"""Keep Neo4j's jars in the user's cache, and check them against their lock file."""

import os
from pathlib import Path

import platformdirs

from fcagraph.core.reporting import Progress, log, silent
from fcagraph.core.text import counted
from fcagraph.server.home import disk_errors, exclusively
from fcagraph.server.jar_locks import Jar, read_lock, sha256_of

LOCKS = Path(__file__).parent


def cache() -> Path:
    if chosen := os.environ.get("FCAGRAPH_CACHE"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_cache_path("fcagraph", appauthor=False)


def install(lock: Path, progress: Progress = silent) -> Path:
    """Return the folder with the lock's jars, after fetching any that are missing or damaged."""
    folder = cache() / lock.stem
    with disk_errors(folder, "FCAGRAPH_CACHE"):
        if not (missing := _missing(read_lock(lock), folder)):
            return folder  # Nothing was written, so a cache may be read-only.
        # The libraries for a download take a quarter of a second to import, and are rarely needed.
        from fcagraph.server.download import download

        folder.mkdir(parents=True, exist_ok=True)
        with exclusively(folder / "lock", "Waiting for another command that is downloading Neo4j."):
            if missing := _missing(missing, folder):
                log.info(f"Downloading {lock.stem} ({counted(len(missing), 'jar')}) to {folder}.")
                download(missing, folder, progress)
    return folder


def _missing(jars: list[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if sha256_of(folder / jar.name) != jar.sha256]
