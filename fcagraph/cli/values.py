"""The values that a Cypher query returns, as text, numbers, lists and maps that lose nothing."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neo4j.time import DateTime, Time


def simplified(value: Any) -> Any:
    """The value with Neo4j's own types spelled out, at any depth.

    A hook in `json.dumps` would come too late, since durations and points pass for tuples.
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
    """ISO 8601 with nanoseconds, and the zone's name in brackets, as Cypher reads it."""
    from zoneinfo import ZoneInfo

    # The driver's own text has no name, and can give an offset of -03:30 as -04:30.
    moment, name = value.to_native(), ""
    zone = getattr(value.tzinfo, "zone", None)
    if isinstance(moment, datetime) and zone and zone != "UTC":
        # The driver's zones come from pytz, which knows no summer time after 2037.
        moment, name = moment.astimezone(ZoneInfo(zone)), f"[{zone}]"
    text = moment.isoformat(timespec="seconds")
    end = text.index(":") + len(":00:00")
    return f"{text[:end]}.{value.nanosecond:09}{text[end:]}{name}"
