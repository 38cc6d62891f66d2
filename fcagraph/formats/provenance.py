"""What a lattice remembers of its source. It is stored as one JSON object, called `reading`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Self, TypeVar

import msgspec

from fcagraph.errors import InputError
from fcagraph.formats.recipe import LISTS, TABLES, Recipe

T = TypeVar("T")


class RowNames(Enum):
    """How the rows of the next version of a source find their objects."""

    EXACT = auto()  # by name alone
    NAMED = auto()  # by name, and by content where several rows share a name
    NUMBERED = auto()  # by content, since the rows have no names


@dataclass(frozen=True)
class Renames:
    """What edits have made of the source's attributes: today's name, or None if one was removed."""

    today: Mapping[str, str | None] = field(default_factory=dict)

    def after(self, removed: Iterable[str], renamed: Mapping[str, str]) -> "Renames":
        steps = dict.fromkeys(removed) | dict(renamed)
        earlier = {given: name and steps.get(name, name) for given, name in self.today.items()}
        return Renames(steps | earlier)


@dataclass(frozen=True)
class CypherSource:
    """The query that gives the context. One that came in a backup is not accepted, or run."""

    query: str
    parameters: dict[str, Any] = field(default_factory=dict)
    name_by: dict[str, str] = field(default_factory=dict)  # the naming property, by column
    link: bool = False  # whether objects and attributes are tied to their nodes
    accepted: bool = True


@dataclass(frozen=True)
class Provenance:
    """Where a context came from, and so how to read its next version."""

    recipe: Recipe = field(default_factory=Recipe)
    row_names: RowNames = RowNames.EXACT
    renames: Renames = Renames()
    cypher: CypherSource | None = None

    @classmethod
    def from_json(cls, reading: Mapping[str, Any]) -> Self:
        """Parse a stored reading. No other code knows its keys."""
        recipe, rest = parsed("reading", reading, Recipe), parsed("reading", reading, _OtherKeys)
        if rest.named and not recipe.id_column and not recipe.index:
            # Named rows without a column of names have them from the index, or the first cell.
            if recipe.shape in TABLES:
                recipe = msgspec.structs.replace(recipe, index=True)
            elif recipe.shape in LISTS:
                recipe = msgspec.structs.replace(recipe, id_column="column 1")
        names = {None: RowNames.EXACT, True: RowNames.NAMED, False: RowNames.NUMBERED}[rest.named]
        # Without `accepted`, a query came from a backup exactly if the reading has `named`.
        accepted = rest.named is None if rest.accepted is None else rest.accepted
        details = rest.parameters, rest.name_by, rest.link, accepted
        cypher = CypherSource(rest.cypher, *details) if rest.cypher else None
        return cls(recipe, names, Renames(rest.fates), cypher)

    @classmethod
    def from_backup(cls, reading: Mapping[str, Any]) -> Self:
        """Parse a reading that anyone may have written, so that its query is not run unasked."""
        named = None if reading.get("cypher") else True
        return cls.from_json({"named": named, **reading, "accepted": False})

    @classmethod
    def of(cls, recipe: Recipe, named: bool = True) -> Self:
        return cls(recipe, RowNames.NAMED if named else RowNames.NUMBERED)

    def to_json(self) -> dict[str, Any]:
        reading: dict[str, Any] = json.loads(json.dumps(msgspec.to_builtins(self.recipe)))
        if self.recipe.shape in TABLES:
            reading.pop("index", None)
            # A table's reading has these keys even where they say nothing.
            flags = dict.fromkeys(("header", "only", "short_rows"), False)
            reading = flags | {"id_column": None, "left_out": [], "scales": {}} | reading
        if self.row_names is not RowNames.EXACT:
            reading["named"] = self.row_names is RowNames.NAMED
        if cypher := self.cypher:
            reading["cypher"] = cypher.query
            details = "parameters", "name_by", "link"
            reading |= {key: value for key in details if (value := getattr(cypher, key))}
            if cypher.accepted != ("named" not in reading):
                reading["accepted"] = cypher.accepted
        if self.renames.today:
            reading["fates"] = dict(self.renames.today)
        return reading

    def __bool__(self) -> bool:
        """Whether the context came from a source at all."""
        return self != Provenance()

    def repeats_query_of(self, earlier: "Provenance") -> bool:
        """Whether this is a backup with the very query that the user accepted earlier."""
        cypher = self.cypher
        return bool(
            cypher and not cypher.accepted and replace(cypher, accepted=True) == earlier.cypher
        )


class _OtherKeys(msgspec.Struct):
    """What a stored reading holds beside the recipe."""

    named: bool | None = None
    cypher: str | None = None
    parameters: dict[str, Any] = {}
    name_by: dict[str, str] = {}
    link: bool = False
    accepted: bool | None = None
    fates: dict[str, str | None] = {}


def parsed(what: str, values: object, kind: type[T]) -> T:
    """JSON values from outside, checked against a type."""
    try:
        return msgspec.convert(values, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"The {what} is malformed: {error}.") from None
