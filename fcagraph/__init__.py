"""A concept lattice store on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fcagraph.errors import FcaGraphError

if TYPE_CHECKING:
    from fcagraph.context import Context
    from fcagraph.lattice import Lattice
    from fcagraph.store.catalog import Store, connect
    from fcagraph.store.lattice import StoredLattice

__all__ = ["Context", "FcaGraphError", "Lattice", "Store", "StoredLattice", "connect"]

# Imported on first use, so that a command pays only for the libraries that it needs.
_MODULES = {
    "Context": "context",
    "Lattice": "lattice",
    "Store": "store.catalog",
    "StoredLattice": "store.lattice",
    "connect": "store.catalog",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
