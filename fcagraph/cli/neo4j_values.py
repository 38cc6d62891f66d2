"""Turn the values that a Cypher query returns into text, numbers, lists and maps, without loss."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neo4j.time import DateTime, Time


def simplified(value: Any) -> Any:
    """Replace Neo4j's own types with plain ones, at any depth.

    A hook in `json.dumps` cannot do this. Durations and points are tuples, so they would be written
    as lists without ever reaching the hook.
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) in (list, tuple):
        return [simplified(item) for item in value]
    if isinstance(value, dict):
        return {key: simplified(item) for key, item in value.items()}
    return _spelled_out(value)


def _spelled_out(value: Any) -> Any:
    from neo4j import graph, spatial, time

    match value:
        case time.DateTime() | time.Time():
            return _time(value)
        case time.Date() | time.Duration():
            return value.iso_format()
        case spatial.Point():
            return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
        case bytes() | bytearray():
            return value.hex()
        case graph.Node():
            return simplified(dict(value))
        case graph.Relationship():
            return simplified([value.start_node, value.type, value.end_node, dict(value)])
        case graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return simplified([value.start_node, *(part for step in steps for part in step)])
    return value


def _time(value: "DateTime | Time") -> str:
    """Write a time as Cypher reads it: ISO 8601 with nanoseconds, then the zone in brackets."""
    from zoneinfo import ZoneInfo

    # The driver's own text lacks the zone's name, and can give an offset of -03:30 as -04:30.
    moment, name = value.to_native(), ""
    zone = getattr(value.tzinfo, "zone", None)
    if isinstance(moment, datetime) and zone and zone != "UTC":
        # The driver's zones come from pytz, which knows no summer time after 2037.
        moment, name = moment.astimezone(ZoneInfo(zone)), f"[{zone}]"
    text = moment.isoformat(timespec="seconds")
    end = text.index(":") + len(":00:00")
    return f"{text[:end]}.{value.nanosecond:09}{text[end:]}{name}"
