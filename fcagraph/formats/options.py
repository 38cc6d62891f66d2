"""The reading options, checked, and an earlier reading to follow."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self
from unicodedata import normalize

from fcagraph.core.names import clean, nearest
from fcagraph.errors import InputError
from fcagraph.formats.record import listed, quoted

TABLE_SHAPES = ("table", "cross")
GRID_SHAPES = (*TABLE_SHAPES, "pairs", "baskets", "fimi")
SHAPES = (*GRID_SHAPES, "cxt", "cex", "slf", "oal", "json")

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass
class Options:
    """What the user settled. None, or nothing in a list, leaves it to `like` or to a guess."""

    as_: str | None = None
    id_column: str | None = None
    header: bool | None = None
    columns: list[str] = field(default_factory=list)
    drop: list[str] = field(default_factory=list)
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    object: str | None = None
    attribute: list[str] = field(default_factory=list)
    split: list[str] = field(default_factory=list)
    scale: list[str] = field(default_factory=list)
    negate: bool | None = None
    missing: list[str] | None = None
    decimal: str | None = None
    date_format: str | None = None
    like: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Take keywords, in which a list may be one item, and `scale` and `split` dictionaries."""
        known = [option.name for option in fields(cls)]
        options = cls()
        for name, value in given.items():
            if name not in known:
                raise InputError(
                    f"There is no reading option {name!r}. They are {', '.join(known)}."
                )
            if value is not None:
                setattr(options, name, _plain(name, value))
        options._check()
        return options

    def _check(self) -> None:
        if self.as_ is None and (self.object or self.attribute):
            self.as_ = "pairs"
        if self.as_ not in (None, *SHAPES):
            raise InputError(f"--as takes one of {', '.join(SHAPES)}, not {quoted(self.as_)}.")
        if self.delimiter is not None:
            self.delimiter = _DELIMITERS.get(self.delimiter.lower(), self.delimiter)
            if len(self.delimiter) != 1 or self.delimiter in '"\r\n\0':
                raise InputError("--delimiter takes one character, or tab or space.")
        if self.decimal not in (None, ".", ","):
            raise InputError("--decimal takes . or , as the decimal mark.")
        if self.as_ and _family(self.as_) != _family(self.like.get("shape")):
            self.like = {}

    @property
    def shape(self) -> str | None:
        """The shape of a grid of cells, if it is not to be guessed."""
        earlier = self.like.get("shape")
        return self.as_ or (earlier if earlier in GRID_SHAPES else None)

    @property
    def tabular(self) -> bool:
        """Whether some option makes sense only for a table."""
        return bool(self.scale or self.split or self.id_column not in (None, "1", "none"))

    def setting(self, name: str) -> Any:
        """An option as given, or else as it was in the earlier reading."""
        value = getattr(self, name)
        return self.like.get(name) if value is None else value

    def refuse(self, what: str, *names: str) -> None:
        """An option that would do nothing is a mistake, so say so."""
        for name in names:
            if getattr(self, name) not in (None, []):
                flag = "no-header" if name == "header" else name.replace("_", "-")
                raise InputError(f"--{flag} does not apply to {what}. Leave it out, or use --as.")


def _family(shape: Any) -> Any:
    return "table" if shape in TABLE_SHAPES else shape


def _plain(name: str, value: Any) -> Any:
    if name == "like":
        # A lattice that came from a query says nothing of how to read a file.
        return {} if "cypher" in value else dict(value)
    if name in ("header", "negate"):
        return bool(value)
    if name in ("columns", "drop", "attribute", "split", "scale", "missing"):
        if isinstance(value, Mapping):
            return [_typed(f"{column}={setting}") for column, setting in value.items()]
        single = isinstance(value, str) or not isinstance(value, Iterable)
        return [_typed(value)] if single else list(map(_typed, value))
    if name == "id_column" and value is False:
        return "none"
    return str(value).lower() if name == "as_" else _typed(value)


def _typed(value: Any) -> str:
    """Accents get the spelling that cells do. Spaces stay, since one may be a separator."""
    return normalize("NFC", str(value))


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    """The column with this name, in any letter case, or with this number, counting from 1."""
    if wanted in names:
        return wanted
    folded = clean(wanted).casefold()
    for name in names:
        if clean(name).casefold() == folded:
            return name
    if folded.isdecimal() and len(folded) < 9 and 1 <= int(folded) <= len(names):
        return names[int(folded) - 1]
    return None


def one_column(wanted: str, names: Sequence[str]) -> str:
    if (name := find_column(wanted, names)) is not None:
        return name
    close = nearest(wanted, names)
    hint = f"Did you mean {listed(close)}?" if close else f"The columns are {listed(names, 12)}."
    raise InputError(f"There is no column {quoted(wanted)}. {hint}")


def many_columns(wanted: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns in a list such as `["a,b", "c"]`. A name that has a comma is taken whole."""
    found = [
        one_column(part, names)
        for entry in wanted
        for part in ([entry] if find_column(entry, names) else entry.split(","))
    ]
    return list(dict.fromkeys(found))


def column_setting(entry: str, names: Sequence[str]) -> tuple[str, str]:
    """Split `COLUMN=VALUE`, either side of which may hold `=`. The column may be `*`."""
    parts = entry.split("=")
    for cut in range(len(parts), 0, -1):
        column, value = "=".join(parts[:cut]), "=".join(parts[cut:])
        if (name := column if column == "*" else find_column(column, names)) is not None:
            return name, value
    return one_column(entry.rpartition("=")[0] or entry, names), ""
