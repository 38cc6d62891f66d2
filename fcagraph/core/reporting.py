"""The notices and the progress that the library reports while it works."""

import logging
from collections.abc import Callable

# Warnings reach every user; the CLI also shows the info level.
log = logging.getLogger("fcagraph")

Progress = Callable[[str, int, int], None]
"""Called now and then with the stage, the work done and the work in all."""


def silent(stage: str, done: int, total: int) -> None:
    """The default `Progress`."""
