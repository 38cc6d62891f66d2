"""Compilation: cached on disk, and announced when it happens."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from fcagraph.reporting import log

Function = TypeVar("Function", bound=Callable[..., Any])

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Flags = NDArray[np.bool_]
Words = NDArray[np.uint64]
Records = NDArray[Any]

# Numba's `int` keeps an unsigned field unsigned, and mixing the two kinds gives floats.
signed = cast(Callable[[Any], int], np.int64)


def jit(function: Function) -> Function:
    """Compile a function that Python calls, or that allocates."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def tight(function: Function) -> Function:
    """Compile a function that allocates nothing, and so can skip reference counting."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(forceinline=True, **options)(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("fcagraph.")
        if ours and not self.announced:
            self.announced = True
            log.warning("Compiling for this machine. It takes some seconds, and happens once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
