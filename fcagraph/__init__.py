"""A concept lattice store on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fcagraph.errors import FcaGraphError

if TYPE_CHECKING:
    from fcagraph.context import Context
    from fcagraph.lattice import Lattice

__all__ = ["Context", "FcaGraphError", "Lattice"]

# Imported on first use, so that a command pays only for the libraries that it needs.
_MODULES = {"Context": "context", "Lattice": "lattice"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
