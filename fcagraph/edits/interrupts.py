"""Keep Ctrl-C from cutting a commit in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fcagraph.reporting import log


@contextmanager
def committing(landed: str) -> Iterator[None]:
    """Hold back Ctrl-C until the block is over. If the block succeeded, say `landed` first."""
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return
    interrupts: list[int] = []

    def hold(number: int, frame: object) -> None:
        interrupts.append(number)
        # A server that never answers must not make the program unstoppable.
        signal.signal(signal.SIGINT, previous)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
        if interrupts:
            log.warning("Interrupted, but %s.", landed)
    finally:
        signal.signal(signal.SIGINT, previous)
        if interrupts:
            signal.raise_signal(signal.SIGINT)
