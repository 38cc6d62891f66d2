"""XML as a stream of events, within the limits."""

from collections.abc import Callable
from typing import NoReturn
from xml.parsers import expat

from fcagraph.errors import InputError
from fcagraph.formats.limits import MAX_NESTING, MAX_ROW_LENGTH, check_limit

_BLOCK = 2**20


def parse_xml(
    data: bytes,
    start: Callable[[str, dict[str, str]], object],
    text: Callable[[str], object] | None = None,
    end: Callable[[str], object] | None = None,
    encoding: str | None = None,
) -> None:
    """Call the handlers for each element. Raises `ExpatError` if the XML is malformed.

    Entities, default attributes and namespaces each let a short text stand for a long one. So the
    first two are refused, and tags keep their prefixes.
    """
    depth = position = last_tag = 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, last_tag
        depth, last_tag = depth + 1, position
        if depth > MAX_NESTING:
            check_limit(depth, MAX_NESTING, "levels of nesting")
        start(tag, attributes)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if end:
            end(tag)

    def refuse(*_: object) -> NoReturn:
        raise InputError("The XML declares entities or default attributes, which are not read.")

    parser = expat.ParserCreate(encoding)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    for position in range(0, len(data), _BLOCK):
        # Expat reads an unfinished tag or comment again with each block, in quadratic time.
        check_limit(position - last_tag - _BLOCK, MAX_ROW_LENGTH, "bytes from one tag to the next")
        parser.Parse(data[position : position + _BLOCK])
    parser.Parse(b"", True)
