"""What a cell's text means: a mark, a number, a date, or nothing."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from fcagraph.core.names import clean

_YES = "x,×,✓,✔,✔️,✅,☑,1,true,yes,y,wahr,ja,vrai,oui,selected,checked"
_NO = "❌,☐,0,false,no,n,falsch,nein,faux,non,.,-,not selected,unchecked"
TRUE, FALSE = frozenset(_YES.split(",")), frozenset(_NO.split(","))
MARKS = TRUE | FALSE | {""}
# R and PostgreSQL write these for true and false. They are also codes, so only an option tells.
INITIALS = frozenset("tf")
# These are missing among marks, numbers and dates, in any letter case.
UNKNOWN = frozenset("? na n/a nan null none #n/a #div/0! #value! #ref! #num!".split())  # noqa: SIM905
# Programs write exactly these for no value, so they are missing among words too.
ABSENT = frozenset(["NA", "<NA>", "NaN", "nan", "NULL", "\\N", "Not selected", "Not Selected"])
# As a separator, this stands for lists in brackets, such as ['a', 'b'] or {a,b}.
BRACKETS = "[]"
# Where the cells leave a doubt, a header may tell an owner, a name, a thing owned or a code.
OWNER = re.compile(
    r"(?i)(user|login|account|principal|grantee|e-?mail|person|who|member|employee|staff|customer"
    r"|client|buyer|shopper|visitor|student|pupil|patient|card|order|invoice|transaction|tid|bill"
    r"|receipt|basket|cart|session|object|benutzer|kunde|usuario|cliente|utilisateur)s?"
    r"([ _.-]?(id|name|no|nr|number|address))?"
)
NAME = re.compile(rf"(?i)(.*[ _.-])?(name|id)|title|label|{OWNER.pattern[4:]}")
THING = re.compile(
    r"(?i)(.*[ _.-])?(item|product|article|good|sku|movie|page|tag|attribute|perm(ission)?|right"
    r"|role|privilege|entitlement|resource|app(lication)?)s?([ _.-]?(id|name|no|code|description))?"
)
ID = re.compile(r"(?i:(.*[ _.-])?id)|.*[a-z]I[dD]")
CODE = re.compile(rf"{ID.pattern}|(?i:(.*[ _.-])?((zip|post|postal)[ _.-]?code|zip))")

_WHOLE = re.compile(r"0|[1-9][0-9]{0,19}")
_COUNT = re.compile(r"(\d{1,24})(?:\.0+)?|\d(?:\.\d{1,40})?[eE]\+?[01]?\d")
_BIT = re.compile(r"([01])(?!,000\Z)(?:[.,]0+)?(?:[eE][+-]?0+)?")
# A leading zero makes a code, such as 007, and not a number.
_NUMBER = (
    r"[+\-−]?(?:(?:0|[1-9]\d{{0,23}}|[1-9]\d{{0,2}}(?:[{group} \xa0\u202f']\d{{3}}){{1,7}})"
    r"(?:[{point}]\d{{0,40}})?|[{point}]\d{{1,40}})(?:[eE][+-]?\d{{1,2}})?"
)
_STYLES = {
    ".": (
        re.compile(_NUMBER.format(point=".", group=",")),
        str.maketrans("−", "-", ", \xa0\u202f'"),
    ),
    ",": (
        re.compile(_NUMBER.format(point=",", group=".")),
        str.maketrans("−,", "-.", ". \xa0\u202f'"),
    ),
}
_UNITS = "$€£¥% \xa0"

_DATE_START = re.compile(r"\d{1,4}[-/. ]\w{1,9}[-/. ]\d|[A-Za-z]{3,9} \d{1,2}, \d")
_CLOCK = re.compile(r"\d{1,2}:\d\d")
_DAYS = ("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
_WORDED_DAYS = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
DATE_FORMATS = (
    "iso",
    *(day + time for day in _DAYS + _WORDED_DAYS for time in ("", " %H:%M", " %H:%M:%S")),
)


class Listed(str):
    """A cell that came as a list. It reads as `a;b`, and keeps its parts whatever they hold."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, items: Iterable[str]) -> str:
        parts = tuple(map(clean, items))
        cell = cls(";".join(parts))
        cell.parts = parts
        return cell or ""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listed) and self.parts == other.parts

    __hash__ = str.__hash__


def fold(value: str) -> str:
    """A cell as it is looked up among marks: in lower case, and with 1.0 or 1.00e+00 as 1."""
    if len(value) > 2 and (bit := _BIT.fullmatch(value)):
        return bit[1]
    return value.lower()


def matching(values: Iterable[str], typed: str) -> set[str]:
    """The values that a user means by this text, however their case and their 0 or 1 are spelt."""
    wanted = fold(clean(typed))
    return {value for value in values if fold(value) == wanted}


def are_marks(values: Iterable[str]) -> bool:
    """Whether these values all say yes, no or nothing. With y or n, x is just a letter."""
    seen = set()
    for value in values:
        seen.add(folded := fold(value))
        if folded not in MARKS:
            return False
    return not ("x" in seen and seen & {"y", "n"})


def are_initials(values: Collection[str]) -> bool:
    return bool(values) and all(value.lower() in INITIALS for value in values)


def plain_number(text: str, decimal: str, units: bool = False) -> str | None:
    """The number in `text` as Python writes numbers, if it is one under this decimal mark."""
    if _WHOLE.fullmatch(text):
        return text
    pattern, table = _STYLES[decimal]
    text = text.strip(_UNITS) if units else text
    if not pattern.fullmatch(text):
        return None
    bare = decimal == "." and text.lstrip("-").replace(".", "").isdecimal()
    return text if bare else text.translate(table)


def is_number(text: str, units: bool = False) -> bool:
    return any(plain_number(text, decimal, units) for decimal in _STYLES)


def is_nonzero(number: str) -> bool:
    """Whether a number is other than 0, whatever its decimal mark, unit and exponent."""
    return not set("123456789").isdisjoint(number.lower().partition("e")[0])


def decimal_marks(values: Collection[str], units: bool = False) -> list[str]:
    """The decimal marks under which all these are numbers: both only if the meanings differ."""
    if all(map(_WHOLE.fullmatch, values)):
        return ["."]
    if not any("," in value or "." in value for value in values):
        return ["."] if all(plain_number(value, ".", units) for value in values) else []
    return [mark for mark in _STYLES if all(plain_number(value, mark, units) for value in values)]


def number_label(plain: str) -> str:
    """One spelling for each number: 12.0 and 1.2e1 are 12."""
    label = format(Decimal(plain), "f")
    label = label.rstrip("0").rstrip(".") if "." in label else label
    return "0" if label == "-0" else label


def number_value(plain: str) -> int | float:
    value = float(plain)
    return int(Decimal(plain)) if value.is_integer() else value


def date_value(text: str, pattern: str) -> str | None:
    """The date in ISO form, which sorts as text. A time with a zone becomes UTC."""
    with suppress(ValueError, OverflowError, re.error):
        if pattern != "iso":
            moment = datetime.strptime(text, pattern)
        elif _DATE_START.match(text):
            moment = datetime.fromisoformat(text)
        else:
            return None
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return None


def date_formats(values: Collection[str]) -> list[str]:
    """The formats under which all these are dates: several only if the meanings differ."""
    if not all(map(_DATE_START.match, values)):
        return []
    readings: dict[tuple[str | None, ...], str] = {}
    for pattern in DATE_FORMATS:
        dates = []
        for value in values:
            if (date := date_value(value, pattern)) is None:
                break
            dates.append(date)
        else:
            readings.setdefault(tuple(dates), pattern)
    return list(readings.values())


def whole(text: str) -> int | None:
    """The number in a cell such as 7, 007, 7.0 or 7E+00."""
    match = _COUNT.fullmatch(text)
    if match and not match[1]:
        return int(Decimal(text)) if float(text).is_integer() else None
    return match and int(match[1])


@lru_cache(4096)
def form(cell: str) -> str:
    """What kind of thing a cell is. Plain words have no form, and u1 has the same as u27."""
    if is_number(cell := cell[:100], True) or cell.isdecimal():
        return "number"
    if _DATE_START.match(cell) or _CLOCK.match(cell):
        return "moment"
    if cell and fold(cell) in MARKS:
        return "mark"
    if re.fullmatch(r"[^@ ]+@[^@ ]+\.\w+", cell):
        return "address"
    return re.sub(r"\d+", "0", cell) if re.search(r"\d", cell) else ""


def common_form(cells: Iterable[str]) -> str:
    """The form that nearly all of these cells have, if there is one."""
    forms = Counter[str]()
    for cell, count in Counter(cells).items():
        if cell and cell.lower() not in UNKNOWN:
            forms[form(cell)] += count
    return next((it for it, count in forms.items() if count >= 0.9 * forms.total()), "")


def split_cell(value: str, separator: str | None) -> list[str]:
    """The parts of a cell that is a list. Without a separator, the cell is one part."""
    parts: Iterable[str] = map(clean, value.split(separator)) if separator else [value]
    if separator and isinstance(value, Listed):
        parts = value.parts
    elif separator == BRACKETS:
        parts = (clean(part.strip(" '\"")) for part in value.strip("[]{}").split(","))
    return [part for part in parts if part]
