"""Events: lines of JSON, each of which says what is now true of one object.

An event states a fact, not a step. So sending some events again does no harm.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from fcagraph.context.difference import Difference
from fcagraph.edits import requests
from fcagraph.edits.draft import Draft
from fcagraph.errors import InputError

_FORMS = '{"object": O, "add": [A], "remove": [A]} or {"object": O, "delete": true}'


@dataclass(frozen=True, slots=True)
class Event:
    line: int
    object: str
    add: list[str]
    remove: list[str]
    delete: bool

    @classmethod
    def parse(cls, line: int, given: str | bytes | Mapping[str, Any]) -> Self:
        """Take a line of JSON, or the dictionary that it would give."""
        with _on_line(line):
            fields = _decoded(given) if isinstance(given, str | bytes) else given
            if not isinstance(fields, Mapping) or "object" not in fields:
                raise InputError(f"An event is {_FORMS}.")
            if odd := sorted(map(str, fields.keys() - {"object", "add", "remove", "delete"})):
                raise InputError(f"There is no key {odd[0][:50]!r}. An event is {_FORMS}.")
            add, remove = (_names(fields.get(key)) for key in ("add", "remove"))
            delete = fields.get("delete", False)
            if not isinstance(delete, bool) or (delete and (add or remove)):
                raise InputError('"delete" is true or false, and does not go with other changes.')
            return cls(line, _name(fields["object"]), add, remove, delete)

    def request(self, draft: Draft) -> Difference:
        with _on_line(self.line):
            if not self.delete:
                return requests.put_crosses(draft, self.object, self.add, self.remove)
            name = draft.objects.spelling.of(self.object)
            return requests.remove_objects(draft, [name] if name in draft.objects else [])


def _decoded(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", str(error)).removesuffix(" starting at")
        raise InputError(f"This is not JSON in UTF-8: {cause}.") from None


def _names(values: Any) -> list[str]:
    if values is None:
        return []
    return list(map(_name, values if isinstance(values, list | tuple | set) else [values]))


def _name(value: Any) -> str:
    """A whole number is taken as its digits, since ids often come as numbers."""
    if not isinstance(value, str | Integral) or isinstance(value, bool):
        raise InputError(f"A name is text or a whole number, not {str(value)[:50]!r}.")
    return str(value)


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Line {line}: {error}") from None
