"""Text with separated cells, as a grid."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from clevercsv import Sniffer

from fcagraph.formats.grid import CORNER, Grid
from fcagraph.formats.limits import MAX_CELLS, MAX_ROWS, check_limit
from fcagraph.formats.record import at
from fcagraph.formats.source import split_lines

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
    _check_size(text, delimiter)
    if hint := _HINT.match(text):
        text = text[hint.end() :]
    if dialect["skipinitialspace"] and delimiter != " " and '" ' in text:
        # Padding after a closing quote, which a strict reader refuses.
        mark = re.escape(delimiter)
        text = re.sub(rf'(?m)((?:^|{mark}) *"[^"\r\n]+") +(?={mark}|\r|$)', r"\1", text)

    def rows() -> Iterator[tuple[int, list[str]]]:
        # Strict, because otherwise a stray quote swallows the rows after it without a word.
        reader = csv.reader(io.StringIO(text, newline=""), strict=True, **dialect)
        line = 1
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
    _check_size(text, " ")
    return Grid.of(enumerate(map(str.split, split_lines(text)), 1))


def _check_size(text: str, delimiter: str) -> None:
    if len(text) > MAX_ROWS:
        check_limit(max(text.count("\n"), text.count("\r")), MAX_ROWS, "rows")
        check_limit(text.count(delimiter), MAX_CELLS, "cells")
