"""Lay out tables and fields for people, within the width of the terminal.

Columns are narrowed until the table fits, and their cells wrap. A long list ends in "and 12 more".
A name is never shortened, and an id or a number is never split. If there are too many columns for
the width, each row is printed as a block of fields instead.
"""

import json
import re
import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import zip_longest
from typing import Any

from fcagraph.core.text import counted, printable, some_names

_WIDTH_WITHOUT_TERMINAL = 120
_NARROWEST_COLUMN = 12
_GAP = "  "
# A list is shortened when it needs more lines than this.
_LINES_IN_A_TABLE, _LINES_IN_A_FIELD = 2, 6
# No name is longer than this, so shortening a text never cuts a name that stands alone.
_LONGEST_TEXT = 1000
# This matches a word that is an id, a number or a time, with any punctuation around it.
_NUMBER = re.compile(r"(?:[^\w\s]|[\deT])+")


@dataclass(frozen=True)
class FirstNames:
    """The start of a list of `total` names, of which the rest was not fetched."""

    names: Sequence[str]
    total: int


def plain(value: Any) -> Any:
    """Turn a result into a dictionary, and any other value that JSON lacks into text."""
    if is_dataclass(value):
        return {it.name: getattr(value, it.name) for it in fields(value)}
    return str(value)


@dataclass
class Page:
    """Makes the lines of tables and fields, and remembers whether it `shortened` anything.

    The width is COLUMNS if that is set, and otherwise the terminal's. A `whole` page wraps long
    lists without shortening them.

    >>> rows = [{"id": "4562476415186742149", "intent": [f"name {n}" for n in range(40)]}]
    >>> for line in Page(width=50).table(rows):
    ...     print(line)
    id                   intent
    4562476415186742149  name 0, name 1, name 2,
                         name 3, name 4 and 35 more
    """

    whole: bool = False
    width: int = field(
        default_factory=lambda: shutil.get_terminal_size((_WIDTH_WITHOUT_TERMINAL, 0)).columns
    )
    shortened: bool = False

    def table(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
        """The lines of a table with a header. Columns of numbers are aligned to the right."""
        names = list(rows[0])
        values = [names, *([row[name] for name in names] for row in rows)]
        texts = [list(map(_text, row)) for row in values]
        widths = _column_widths(list(zip(*texts, strict=True)), self.width)
        if widths is None:
            for number, row in enumerate(rows):
                yield from [""] if number else []
                yield from self.fields(row)
            return
        numeric = [any(type(row[name]) in (int, float) for row in rows) for name in names]
        for row_values, row_texts in zip(values, texts, strict=True):
            cells = (
                self._lines(*cell, _LINES_IN_A_TABLE)
                for cell in zip(row_values, row_texts, widths, strict=True)
            )
            for line in zip_longest(*cells, fillvalue=""):
                yield _GAP.join(map(_pad, line, widths, numeric)).rstrip()

    def fields(self, record: Mapping[str, Any]) -> Iterator[str]:
        """The lines of one record, with each value beside its name."""
        names = list(map(printable, record))
        left = min(max(map(_length, names)), max(self.width // 2, _NARROWEST_COLUMN))
        for name, value in zip(names, record.values(), strict=True):
            text = _text(value)
            right = max(self.width - left - len(_GAP), _least_width([text]))
            lines = self._lines(value, text, right, _LINES_IN_A_FIELD)
            for label, line in zip_longest(_wrap([name], left), lines, fillvalue=""):
                yield (_pad(label, left) + _GAP + line).rstrip()

    def some_names(self, names: Sequence[str], most: int) -> str:
        """Shorten a list that is only a part of a cell, such as one label in a path."""
        most = len(names) if self.whole else most
        self.shortened |= most < len(names)
        return some_names(names, most)

    def _lines(self, value: Any, text: str, width: int, most_lines: int) -> list[str]:
        if _length(text) <= width:
            return [text]
        if (listed := _as_list(value)) is None:
            return self._text_lines(text, width)
        count = len(listed.names)
        if not self.whole and len(_wrap_list(listed, count, width)) > most_lines:
            counts = range(1, min(count, width * most_lines))
            fitting = bisect_right(
                counts, most_lines, key=lambda n: len(_wrap_list(listed, n, width))
            )
            count = max(fitting, 1)
        self.shortened |= count < len(listed.names)
        return _wrap_list(listed, count, width)

    def _text_lines(self, text: str, width: int) -> list[str]:
        if not self.whole and len(text.lstrip()) > _LONGEST_TEXT:
            kept = text[:_LONGEST_TEXT].rpartition(" ")[0] or text[:_LONGEST_TEXT]
            text = f"{kept} … and {counted(len(text) - len(kept), 'more character')}"
            self.shortened = True
        # The tree shows depth by indenting, so every line of the cell keeps the indent.
        indent = min(len(text) - len(text.lstrip(" ")), max(width - _least_width([text]), 0))
        return [" " * indent + line for line in _wrap([text.lstrip(" ")], width - indent)]


def _as_list(value: Any) -> FirstNames | None:
    """The printed items of a flat list. Any other value, such as a nested list, gives None."""
    if isinstance(value, FirstNames):
        return FirstNames(list(map(printable, value.names)), value.total)
    if isinstance(value, list | tuple) and not any(
        isinstance(it, list | dict | None) for it in value
    ):
        return FirstNames(list(map(_text, value)), len(value))
    return None


def _text(value: Any) -> str:
    """A value on one line, however long that is."""
    match value:
        case None:
            return ""
        case str():
            return printable(value)
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.6e}" if 0 < abs(value) < 1e-6 else f"{value:,.6f}"
    if listed := _as_list(value):
        return " ".join(_items(listed, len(listed.names)))
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, default=plain, ensure_ascii=False)
    return printable(str(value))


def _items(listed: FirstNames, count: int) -> list[str]:
    """The first `count` names with their commas. The last one says how many more there are."""
    if not count:
        return []
    *first, last = listed.names[:count]
    left_out = [""] * (listed.total - count)
    return [*(f"{name}," for name in first), some_names([last, *left_out], 1)]


def _wrap_list(listed: FirstNames, count: int, width: int) -> list[str]:
    return _wrap(_items(listed, count), width)


def _wrap(items: Iterable[str], width: int) -> list[str]:
    """Fill lines with items. Only an item that is wider than a line is split, at its spaces."""
    lines: list[str] = []
    for item in items:
        for word in [item] if _length(item) <= width else item.split(" "):
            if lines and _length(lines[-1]) + 1 + _length(word) <= width:
                lines[-1] += f" {word}"
            else:
                lines += _chop(word, width)
    return lines


def _column_widths(columns: Sequence[Sequence[str]], width: int) -> list[int] | None:
    """Narrow the widest columns until all fit in `width`, or give None if they cannot."""
    room = width - len(_GAP) * (len(columns) - 1)
    full = [max(map(_length, column)) for column in columns]
    if sum(full) <= room:
        return full
    least = list(map(_least_width, columns))

    def capped(cap: int) -> list[int]:
        return [min(high, max(low, cap)) for low, high in zip(least, full, strict=True)]

    fitting = bisect_right(range(room + 1), room, key=lambda cap: sum(capped(cap)))
    return capped(fitting - 1) if fitting else None


def _least_width(texts: Iterable[str]) -> int:
    """The narrowest column that is still readable and splits no id or number."""
    long_words = (word for text in texts for word in text.split() if len(word) > _NARROWEST_COLUMN)
    return max(map(len, filter(_NUMBER.fullmatch, long_words)), default=_NARROWEST_COLUMN)


def _length(text: str) -> int:
    """The columns that text takes in a terminal. Rich is imported only if some text needs it."""
    if text.isascii():
        return len(text)
    from rich import cells

    return cells.cell_len(text)


def _chop(word: str, width: int) -> list[str]:
    if _length(word) <= width:
        return [word]
    from rich.cells import chop_cells

    return chop_cells(word, width)


def _pad(text: str, width: int, to_the_right: bool = False) -> str:
    padding = " " * (width - _length(text))
    return padding + text if to_the_right else text + padding
