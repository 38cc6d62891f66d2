"""Keep Ctrl-C from cutting a commit in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fcagraph.core.reporting import log


@dataclass
class Hold:
    interrupted: bool = False
    landed: str = ""  # set this to what was done, once it cannot be taken back


@contextmanager
def holding_interrupts() -> Iterator[Hold]:
    """Hold back Ctrl-C until the block ends, and then say whether the commit was made."""
    hold, previous = Hold(), signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield hold
        return

    def keep(number: int, frame: object) -> None:
        hold.interrupted = True
        # A second Ctrl-C gets through, in case the server never answers.
        signal.signal(signal.SIGINT, previous)

    signal.signal(signal.SIGINT, keep)
    try:
        yield hold
    finally:
        signal.signal(signal.SIGINT, previous)
        if hold.interrupted and hold.landed:
            log.warning("Interrupted, but %s.", hold.landed)
        if hold.interrupted:
            signal.raise_signal(signal.SIGINT)
