"""Keep machine code on disk, and compile again when anything that went into it has changed.

Numba stamps a function's machine code with that function's own file. But the code also holds the
functions that it calls and the constants that it reads, which may have changed in other files.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache

_KERNEL = Path(__file__).parent
_ROOT = _KERNEL.parents[1]
# Reading the imports with `ast` would slow every start, so a pattern finds them. It misses relative
# imports, which Ruff forbids.
_IMPORT = re.compile(r"^ *(?:from|import) (fcagraph[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)


def _imported_files(source: str) -> Iterator[Path]:
    """Yield the files of the fcagraph modules that this source text imports from."""
    for module, names in _IMPORT.findall(source):
        path = _ROOT.joinpath(*module.split("."))
        if not path.is_dir():
            yield path.with_suffix(".py")
            continue
        # A name from a package is one of its modules, or else comes from its __init__.py.
        for name in re.findall(r"\w+", names) or ["__init__"]:
            choices = path / f"{name}.py", path / name / "__init__.py", path / "__init__.py"
            yield next(filter(Path.is_file, choices), choices[-1])


def _fingerprint() -> str:
    """Hash the kernel's source, all that it imports from fcagraph, and the compiler's settings."""
    sources: dict[Path, str] = {}
    waiting = list(_KERNEL.rglob("*.py"))
    while waiting:
        if (file := waiting.pop()) not in sources and file.is_file():
            sources[file] = file.read_text(encoding="utf-8")
            waiting.extend(_imported_files(sources[file]))
    # Code that checks array bounds must never be taken for code that does not, or the reverse.
    compiler = numba.__version__, np.__version__, bool(numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr(compiler).encode())
    for file in sorted(sources):
        digest.update(f"\0{file.relative_to(_ROOT)}\0{sources[file]}".encode())
    return digest.hexdigest()[:16]


def _writable_folder() -> Path | None:
    """Return the folder that Numba picks: NUMBA_CACHE_DIR, __pycache__, or the user's cache."""
    try:
        return Path(FunctionCache(_writable_folder).cache_path)
    except RuntimeError:
        return None


# One folder serves the whole kernel, so that a module that is gone leaves no files behind.
FOLDER = _writable_folder()
_FINGERPRINT = _fingerprint()


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        super().__init__(function)
        self._folder = folder
        # The fingerprint is in the files' names because Numba writes its index before the code.
        # If names were reused, an interruption between the two would pass old code off as new.
        name = f"{function.__module__}.{function.__qualname__}.{sys.implementation.cache_tag}"
        self._cache_file = IndexDataCacheFile(str(folder), f"{_FINGERPRINT}-{name}", _FINGERPRINT)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Keep new machine code and delete the outdated. A full disk only costs a compilation."""
        with suppress(OSError):
            super().save_overload(signature, compiled)
            for file in self._folder.glob("*.nb[ic]*"):
                if not file.name.startswith(_FINGERPRINT):
                    file.unlink(missing_ok=True)


def cache_for(function: Callable[..., Any]) -> Any:
    """Return the cache for a function of the kernel. It keeps nothing if no folder is writable."""
    with suppress(RuntimeError):  # Numba also wants a writable folder for the function's own file.
        if FOLDER:
            return _KernelCache(function, FOLDER)
    return NullCache()
