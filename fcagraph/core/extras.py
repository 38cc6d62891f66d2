"""Optional libraries."""

from importlib import import_module
from types import ModuleType

from fcagraph.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'This needs {module}. Run pip install ".[{extra}]" in the fcagraph checkout.'
        ) from error
