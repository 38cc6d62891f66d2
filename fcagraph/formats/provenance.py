"""What a lattice remembers of its source. It is stored as one JSON object, called `reading`."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Self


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
    accepted: bool = True


@dataclass(frozen=True)
class Provenance:
    """Where a context came from, and so how to read its next version."""

    recipe: Mapping[str, Any] = field(default_factory=dict)
    row_names: RowNames = RowNames.EXACT
    renames: Renames = Renames()
    cypher: CypherSource | None = None

    @classmethod
    def from_json(cls, reading: Mapping[str, Any]) -> Self:
        """Parse a stored reading. No other code knows its keys."""
        recipe = dict(reading)
        named, query = recipe.pop("named", None), recipe.pop("cypher", None)
        renames = Renames(recipe.pop("fates", {}))
        row_names = {None: RowNames.EXACT, True: RowNames.NAMED, False: RowNames.NUMBERED}[named]
        # Reading a backup always sets `named`, and loading from a query never does.
        cypher = CypherSource(query, accepted=named is None) if query else None
        return cls(recipe, row_names, renames, cypher)

    def to_json(self) -> dict[str, Any]:
        reading = deepcopy(dict(self.recipe))
        if self.cypher:
            reading["cypher"] = self.cypher.query
        if not self.cypher.accepted if self.cypher else self.row_names is not RowNames.EXACT:
            reading["named"] = self.row_names is not RowNames.NUMBERED
        if self.renames.today:
            reading["fates"] = dict(self.renames.today)
        return reading

    def __bool__(self) -> bool:
        """Whether the context came from a source at all."""
        return self != Provenance()

    def repeats_query_of(self, earlier: "Provenance") -> bool:
        """Whether this has the very query that the user accepted earlier, as a backup would."""
        return self.cypher is not None and earlier.cypher == CypherSource(self.cypher.query)
