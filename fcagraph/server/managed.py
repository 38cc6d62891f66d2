"""Start, stop and describe the managed server."""

from dataclasses import dataclass, field
from pathlib import Path

import psutil

from fcagraph.core.reporting import Progress, log, silent
from fcagraph.errors import ServerError
from fcagraph.server import health, process, settings, sizing
from fcagraph.server.home import Home, disk_errors, write_private
from fcagraph.server.settings import HOST, USERNAME, uri

_BROWSER = f"neo4j-browser-{settings.BROWSER_VERSION}"


@dataclass(frozen=True)
class Endpoint:
    """Where a server listens, and how to sign in."""

    uri: str
    username: str
    password: str = field(repr=False)

    @property
    def auth(self) -> tuple[str, str]:
        return self.username, self.password


@dataclass(frozen=True)
class Status:
    """A server at one moment. Sizes are in bytes; what only a running server has may be None."""

    running: bool
    uri: str | None
    pid: int | None
    version: str
    username: str
    password_file: Path
    browser: str | None
    data: Path
    data_bytes: int
    heap_bytes: int | None
    page_cache_bytes: int | None
    logs: Path
    cache: Path


class Server:
    """The local Neo4j of one home. It outlives the process that starts it.

    `home` defaults to FCAGRAPH_HOME, or else the user's data directory. `heap` and `page_cache`
    are sizes such as "4g", which apply when this object launches the server.
    """

    def __init__(
        self, home: Path | None = None, *, heap: str | None = None, page_cache: str | None = None
    ) -> None:
        self._home = Home(Path(home) if home else None)
        self._sizes = heap, page_cache

    def start(self, progress: Progress = silent) -> Endpoint:
        """Install and launch the server unless it is up, and return once its database answers."""
        with disk_errors(self._home.path, "FCAGRAPH_HOME"):
            version = settings.choose_version(self._home)
            if endpoint := self._answering():
                return endpoint
            with self._home.locked():
                return self._answering() or self._bring_up(version, progress)

    def browser(self, progress: Progress = silent) -> str:
        """The address of Neo4j Browser. An idle server that runs without it is restarted."""
        with disk_errors(self._home.path, "FCAGRAPH_HOME"), self._home.locked():
            version = settings.choose_version(self._home)
            if not self._browser_url():
                _install(_BROWSER, progress)
                self._end_for_browser()
            if not self._answering():
                self._bring_up(version, progress, browser=True)
            return str(self._browser_url())

    def stop(self) -> bool:
        """Stop the server, and tell whether it was running. The data stays."""
        with disk_errors(self._home.path, "FCAGRAPH_HOME"):
            if not self._home.path.exists():
                return False
            with self._home.locked():
                return self._end()

    def status(self) -> Status:
        """Describe the server, without starting or writing anything."""
        from fcagraph.server import jars

        home = self._home
        with disk_errors(home.path, "FCAGRAPH_HOME"):
            server, state = process.find(home), home.state()
            return Status(
                running=server is not None,
                uri=uri(state["port"]) if "port" in state else None,
                pid=server.pid if server else None,
                version=home.version() or settings.choose_version(home),
                username=USERNAME,
                password_file=home.password_file,
                browser=self._browser_url() if server else None,
                data=home.data,
                data_bytes=home.data_size(),
                heap_bytes=state.get("heap") if server else None,
                page_cache_bytes=state.get("page_cache") if server else None,
                logs=home.log.parent,
                cache=jars.cache(),
            )

    def admin(self, *arguments: str | Path) -> str:
        """Run `neo4j-admin ARGUMENTS` on this home, and return what it printed."""
        home = self._home
        with disk_errors(home.path, "FCAGRAPH_HOME"), home.locked():
            version = settings.choose_version(home)
            sizes = sizing.choose(*self._sizes)
            library = _install(f"neo4j-{version}", silent)
            if not process.find(home):
                self._configure(version, sizes, browser=False)
            return process.admin(home, library, sizes.heap, [*map(str, arguments)])

    def _answering(self) -> Endpoint | None:
        """The quick check. A database that fails says so in the log, unless the disk is full."""
        home = self._home
        state, password = home.state(), home.password()
        if (
            password
            and process.ours(home, state.get("pid"))
            and state.get("log_size") == home.log_size()
            and not home.is_full()
            and health.speaks_bolt(state["port"])
        ):
            return Endpoint(uri(state["port"]), USERNAME, password)
        return None

    def _browser_url(self) -> str | None:
        port = self._home.browser_port()
        return f"http://{HOST}:{port}/browser/" if port else None

    def _end(self) -> bool:
        if server := process.find(self._home):
            # On a full disk, a clean stop never ends.
            process.end(server, patient=not self._home.is_full())
        return server is not None

    def _end_for_browser(self) -> None:
        if not (server := process.find(self._home)):
            return
        if process.has_clients(server):
            raise ServerError(
                "Adding the Browser restarts Neo4j, and another program is connected to it. "
                "Let that finish, or run fcagraph server stop, then try again."
            )
        log.info("Restarting Neo4j to add the Browser.")
        state = self._home.state()
        if self._sizes == (None, None) and "heap" in state:
            self._sizes = f"{state['heap'] // sizing.MB}m", f"{state['page_cache'] // sizing.MB}m"
        process.end(server)

    def _bring_up(self, version: str, progress: Progress, browser: bool = False) -> Endpoint:
        home = self._home
        server = self._adopt() or self._launch(version, progress, browser)
        state = home.state()
        endpoint = Endpoint(uri(state["port"]), USERNAME, str(home.password()))
        if state.get("pid") != server.pid:
            log.warning(
                f"Started Neo4j {version} at {endpoint.uri}. "
                "It stays up until you run: fcagraph server stop"
            )
        if not home.is_full():
            home.remember({"pid": server.pid, "log_size": home.log_size()})
        return endpoint

    def _adopt(self) -> psutil.Process | None:
        """The running server, if it works. An interrupted command may have left it starting."""
        home = self._home
        if not (server := process.find(home)):
            process.wait_for_remains(home.state().get("pid"))
            return None
        if "port" not in home.state() or not home.password():
            process.end(server)
        elif health.wait_until_listening(server, home):
            if health.database_works(home):
                return server
            log.warning("Neo4j's database has failed, so the server is restarted.")
            process.end(server, patient=False)
        return None

    def _launch(self, version: str, progress: Progress, browser: bool) -> psutil.Process:
        home = self._home
        sizes = sizing.choose(*self._sizes)
        health.check_disk(home)
        libraries = [_install(f"neo4j-{version}", progress)]
        if browser:
            libraries.append(_install(_BROWSER, progress))
        # Another program can take a free port in the seconds before Neo4j binds it.
        for _ in range(3):
            self._configure(version, sizes, browser)
            if not home.password():
                self._make_password(libraries[0], sizes.heap)
            server = process.launch(home, version, libraries, sizes.heap)
            try:
                if health.wait_until_listening(server, home) and health.database_works(home):
                    return server
            except ServerError:
                process.end(server)
                raise
            process.end(server, patient=False)
            if not health.lost_its_port(home):
                break
        raise health.failure(home)

    def _configure(self, version: str, sizes: sizing.Memory, browser: bool) -> None:
        home = self._home
        old_port = home.state().get("port")
        port = health.free_port(old_port)
        if old_port and port != old_port:
            log.warning(f"Another program has taken port {old_port}, so Neo4j moves to {port}.")
        browser_port = health.free_port(home.state().get("browser_port"))
        for folder in (home.conf, home.path / "import", home.path / "web"):
            folder.mkdir(exist_ok=True)
        if not home.version():
            write_private(home.version_file, f"{version}\n")
        text = settings.configuration(version, sizes, port, browser_port if browser else None)
        write_private(home.conf / "neo4j.conf", text)
        home.remember(
            {
                "pid": None,
                "port": port,
                "browser_port": browser_port,
                "browser": browser,
                "heap": sizes.heap,
                "page_cache": sizes.page_cache,
            }
        )

    def _make_password(self, library: Path, heap: int) -> None:
        import secrets

        self._home.set_accounts_aside()
        # The password travels in a file, since other users can read a command line.
        # It gets its final name only once Neo4j has it.
        draft = self._home.path / "initial-password"
        write_private(draft, f"{secrets.token_hex(16)}\n")
        process.admin(self._home, library, heap, ["dbms", "set-initial-password", f"@{draft}"])
        draft.replace(self._home.password_file)


def _install(name: str, progress: Progress) -> Path:
    from fcagraph.server import jars

    return jars.install(jars.LOCKS / f"{name}.lock", progress)
