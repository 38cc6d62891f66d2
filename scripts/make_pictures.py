"""Remake the drawing and the screenshot in docs/images/. Needs the test extra and Chromium."""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from fcagraph import Context, connect
from fcagraph.explorer import Explorer
from fcagraph.server import Server

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"

sys.path.append(str(ROOT / "tests"))
from chromium import running_chromium  # noqa: E402


def main() -> None:
    with ExitStack() as stack:
        server = Server(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(server.stop)
        endpoint = server.start()
        store = stack.enter_context(connect(endpoint.uri, endpoint.auth))
        animals = store.load("animals", Context.read(ROOT / "examples/animals.csv"))
        animals.draw(IMAGES / "animals.svg")
        with Explorer(animals) as explorer, running_chromium() as browser:
            page = browser.new_page(viewport={"width": 1080, "height": 400})
            page.goto(f"{explorer.url}?a=swims&a=hunts")
            page.wait_for_selector("#extent")
            page.screenshot(path=IMAGES / "explorer.png", full_page=True)


if __name__ == "__main__":
    main()
