"""The form of a reading and of lattice settings, checked when they come back from a file."""

from collections.abc import Callable
from itertools import pairwise
from math import isfinite
from typing import Any

from fcagraph.errors import InputError
from fcagraph.formats.record import quoted

Test = Callable[[Any], bool]


def _text(value: Any) -> bool:
    return isinstance(value, str) and bool(value)


def _optional(value: Any) -> bool:
    return value is None or _text(value)


def _texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _each(test: Test) -> Test:
    return lambda value: isinstance(value, dict) and all(map(test, value.values()))


def _scale(scale: Any) -> bool:
    match scale:
        case {"kind": "boolean"}:
            return True
        case {"kind": "nominal", "type": "word" | "number" | "mark"}:
            return all(_optional(scale.get(key)) for key in ("split", "yes", "no"))
        case {"kind": "ordinal" | "interordinal" | "bins", "type": str(kind), "edges": list(edges)}:
            if kind == "number":
                valid = all(type(e) is int or (type(e) is float and isfinite(e)) for e in edges)
            else:
                valid = kind in ("date", "word") and _texts(edges)
            valid = valid and (kind == "word" or all(low < high for low, high in pairwise(edges)))
            return (
                valid and _optional(scale.get("format")) and scale.get("decimal", ".") in (".", ",")
            )
    return False


_READING: dict[str, Test] = {
    **dict.fromkeys(
        ("shape", "id_column", "object", "sheet", "encoding", "date_format", "cypher"), _optional
    ),
    **dict.fromkeys(
        ("columns", "left_out", "attribute", "missing", "items", "keep", "drop"), _texts
    ),
    **dict.fromkeys(("named", "header", "negate"), lambda value: isinstance(value, bool)),
    "delimiter": lambda value: _text(value) and len(value) == 1,
    "decimal": lambda value: value in (".", ","),
    "fates": _each(_optional),
    "split": _each(_text),
    "scales": _each(_scale),
}
_SETTINGS: dict[str, Test] = {
    "min_support": lambda value: value is None or (type(value) is int and 0 <= value < 2**63),
    "order": lambda value: value is None or _texts(value),
}


def _check(what: str, values: Any, tests: dict[str, Test]) -> dict[str, Any]:
    if not isinstance(values, dict):
        raise InputError(f"The {what} must be a JSON object, not {quoted(values)}.")
    for key, value in values.items():
        if key in tests and not tests[key](value):
            raise InputError(f"In the {what}, {key} cannot be {quoted(value)}.")
    return values


def check_reading(reading: Any) -> dict[str, Any]:
    return {k: v for k, v in _check("reading", reading, _READING).items() if k != "settings"}


def check_settings(settings: Any) -> dict[str, Any]:
    return {k: v for k, v in _check("settings", settings, _SETTINGS).items() if k in _SETTINGS}
