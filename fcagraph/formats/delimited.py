"""Text with separated cells, as a grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from clevercsv import Sniffer

from fcagraph.formats.grid import CORNER, Grid
from fcagraph.formats.limits import MAX_CELLS, MAX_ROW_LENGTH, check_limit
from fcagraph.formats.record import at
from fcagraph.formats.source import count_lines, each_line, line_blocks, split_lines

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}

# Excel's hint, and the corner of our own exports: either way the file names its separator.
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OWN = re.compile(rf'"?{re.escape(CORNER)}"?([,;\t|]|(?=[\r\n]|\Z))')


def _start(text: str) -> str:
    """The start of the text, after any `# comments`."""
    start = text.lstrip("\r\n")[:100_000]
    return re.sub(r"\A(# [^\r\n]*[\r\n]+)+", "", start) or start


def sample_lines(text: str) -> list[str]:
    """The first lines that are not blank, enough to tell a file's form."""
    lines = split_lines(_start(text))
    return [line[:1000] for line in lines[:200] if line.strip()][:40]


def find_dialect(text: str, given: str | None, earlier: str | None) -> dict[str, Any]:
    """The arguments for `csv.reader`. The delimiter is None if the text holds no separator."""
    if own := _OWN.match(text):
        return {"delimiter": given or own[1] or ",", "skipinitialspace": False}
    lines = sample_lines(text)
    sample = "\n".join(line.rstrip(" ") for line in lines).replace("\0", "")
    marks = dict.fromkeys(",;\t|" + (earlier or "").strip())
    present = [mark for mark in marks if mark in sample]
    # The first rows of baskets may all have a single item.
    present = present or [mark for mark in ",;" if mark in _start(text)]
    if hint := _HINT.match(text):
        given = given or hint[1]
    if [earlier] == [mark for mark in present if all(mark in line for line in lines)]:
        given = given or earlier
    present = [given] if given else sorted(present, key=sample.count, reverse=True)
    dialect: dict[str, Any] = {"delimiter": next(iter(present), None), "skipinitialspace": True}
    if present and (found := Sniffer().sniff(sample[:8000], delimiters=present)):
        dialect["delimiter"] = found.delimiter if found.delimiter in present else present[0]
        if found.quotechar == "'" != dialect["delimiter"]:
            dialect["quotechar"] = "'"
        elif not found.quotechar and '"' in sample and dialect["delimiter"] == "\t":
            dialect["quoting"] = csv.QUOTE_NONE
        if found.escapechar == "\\" != dialect["delimiter"] and '\\"' in sample:
            dialect["escapechar"] = "\\"
    return dialect


def read_delimited(text: str, dialect: dict[str, Any]) -> Grid:
    delimiter = dialect["delimiter"]
    if hint := _HINT.match(text):
        text = text[hint.end() :]
    blocks = line_blocks(text)
    _check_cells(text, delimiter)
    padded = dialect["skipinitialspace"] and delimiter != " " and '" ' in text
    # Padding after a closing quote, which a strict reader refuses.
    padding = r'(?m)((?:^|{0}) *"[^"\r\n]+") +(?={0}|\r|$)'.format(re.escape(delimiter))
    line = 1

    def files() -> Iterator[io.StringIO]:
        # Quoted line breaks let a row go on from block to block.
        length = 0
        for block in blocks:
            first, part = line, text[block]
            yield io.StringIO(re.sub(padding, r"\1", part) if padded else part, newline="")
            length = length + len(part) if line == first else 0
            check_limit(length, MAX_ROW_LENGTH, "characters in a row")

    def rows() -> Iterator[tuple[int, list[str]]]:
        nonlocal line
        # Strict, because otherwise a stray quote swallows the rows after it without a word.
        reader = csv.reader(chain.from_iterable(files()), strict=True, **dialect)
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise at(
                line,
                f"A quote is unclosed or misplaced, or a cell is too long ({error}). "
                "Quote the whole cell and double the quotes in it, or name the --delimiter.",
            ) from None

    return Grid.of(rows())


def read_words(text: str) -> Grid:
    """Cells separated by any run of white space."""
    lines = each_line(text)
    _check_cells(text, " \t")
    return Grid.of(enumerate(map(str.split, lines), 1))


def _check_cells(text: str, separators: str) -> None:
    if len(text) >= MAX_CELLS:
        check_limit(sum(map(text.count, separators)) + count_lines(text), MAX_CELLS, "cells")
