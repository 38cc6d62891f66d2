"""Text with separated cells, as a grid."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from fcagraph.core.wording import option
from fcagraph.formats.grid import CORNER, Grid
from fcagraph.formats.limits import MAX_CELLS, MAX_ROW_LENGTH, check_limit
from fcagraph.formats.options import Options
from fcagraph.formats.recipe import LISTS, TABLES
from fcagraph.formats.record import at
from fcagraph.formats.source import count_lines, each_line, line_blocks, split_lines

# This separator stands for rows such as 0110 or X..X, whose marks have nothing between them.
PACKED = "none"
SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", PACKED: "nothing"}

# Excel's hint and the corner of our own exports both name the file's separator.
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_OWN = re.compile(rf'"?{re.escape(CORNER)}"?([,;\t|]|(?=[\r\n]|\Z))')
_COMMENTS = re.compile(r"\A(?:(?:#|%|//|@[A-Z_]+\b)[^\r\n]*[\r\n]+)+")
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_RARE_SEPARATOR = re.compile(r"(?<![:;|~^])(?:[:;|~^]{2,3}|[~^\x01])(?![:;|~^])")
_SPACED_NUMBERS = re.compile(r" *(?:[-+.\d]+ +){2}[-+.\d]")
# SPMF follows the items with their utilities or support, or ends each step of a sequence with -1.
_UTILITIES = re.compile(r"(?m)(:[-\d.]+:[-\d. ]+| #SUP: \d+ ?)(?=\r|$)")
_SEQUENCE = re.compile(r" -[12]\b")
# Orange's .basket files may say how often an item occurs, as in `figs=2`.
_QUANTITY = re.compile(r"(?m)=[\d.]+ *(?=,|\r|$)")
_PACKED_ROW = re.compile(r"\s*(?:[^\s,;|]+\s+)?([01]{3,}|[Xx.]{3,})\s*")


def sample_lines(text: str) -> list[str]:
    """The first lines that are neither blank nor comments, enough to tell a file's form."""
    start = text.lstrip("\r\n")[:500_000]
    start = (_COMMENTS.sub("", start) or start)[:30_000]
    return [line[:1000] for line in split_lines(start)[:200] if line.strip()][:40]


def read_cells(text: str, suffix: str, options: Options) -> tuple[Grid, str]:
    """The grid and its separator."""
    if skip := options.draft.skip:
        # Blank lines take the place of the skipped ones, so that the others keep their numbers.
        ends = [end.end() for end in islice(re.finditer(r"\r\n?|\n|\Z", text), skip)]
        text = "\n" * len(ends) + text[ends[-1] :]
    own, hint = _OWN.match(text), _HINT.match(text)
    text = text[hint.end() :] if hint else text
    text = _QUANTITY.sub("", text) if suffix == ".basket" else text
    lines = sample_lines(text)
    numeric = not "".join(lines).strip("0123456789 \t,;")
    items = options.shape == "fimi" or (numeric and suffix in (".dat", ".fimi"))
    delimiter = options.delimiter or (own and (own[1] or ",")) or (hint and hint[1])
    if not delimiter:
        delimiter = _separator(text, lines, suffix, options)
        delimiter = " " if items and delimiter == "\t" else delimiter
    spaced, quote = delimiter == " ", options.quote or options.like.quote
    if spaced and lines and all(map(_UTILITIES.search, lines[:3])):
        text = _UTILITIES.sub("", text)
    elif spaced and lines and all(line.rstrip().endswith(" -1 -2") for line in lines[:3]):
        text = _SEQUENCE.sub("", text)
    if delimiter == PACKED:
        check_limit(len(text), MAX_CELLS, "cells")
        width = len(lines[-1].split()[-1]) if lines else 0
        grid = Grid.of(enumerate((_unpacked(line, width) for line in each_line(text)), 1))
    elif spaced and (quote == "none" or '"' not in "".join(lines)) and quote != "'":
        rows = each_line(text)
        _check_cells(text, " \t")
        grid = Grid.of(enumerate(map(str.split, rows), 1))
    else:
        text, mark = (text.replace("\t", " ") if spaced else text), delimiter
        if len(delimiter) > 1:
            text, mark = text.replace(delimiter, "\x1f"), "\x1f"
        grid = _read_csv(text, _dialect(text, mark, quote), padded=not own)
    phrases = any(re.search(r"[^\W\d] \w", line) for line in lines[1:])
    aligned = spaced and phrases and all("  " in line.strip() for line in lines[1:])
    return replace(grid, spaced=spaced or items, aligned=aligned), delimiter


def _are_packed(lines: list[str]) -> bool:
    """Whether the rows, below any sizes, end in equally long runs of marks that are no numbers."""
    body = lines[2:] if len(lines) > 4 else lines
    runs = [row[1] for line in body if (row := _PACKED_ROW.fullmatch(line))]
    even = len(runs) == len(body) and len(set(map(len, runs))) == 1
    sized = all(_PACKED_ROW.fullmatch(it) or it.replace(" ", "").isdecimal() for it in lines[:2])
    # Where a name comes twice, the rows are pairs, whose attributes have ids such as 001.
    names = [words[0] for words in map(str.split, body) if words[1:]]
    matrix = even and sized and len(set(names)) == len(names)
    return matrix and (len(runs[0]) > 7 or any(run[0] != "1" for run in runs))


def _unpacked(line: str, width: int) -> list[str]:
    """A cell for each mark. A name before the marks stays whole, and so does a line of sizes."""
    words = line.split()
    return [*words[:-1], *words[-1]] if words and len(words[-1]) >= width else words


def _separator(text: str, lines: list[str], suffix: str, options: Options) -> str:
    """Of the separators that stand outside of quotes, CleverCSV picks the one that fits best."""
    few = lines[: 8000 // max(map(len, lines), default=1)]
    sample, earlier = "\n".join(few).replace("\0", ""), options.like.delimiter
    if earlier == PACKED and all(map(_PACKED_ROW.fullmatch, lines[-1:])):
        return PACKED
    if not earlier and options.shape in (None, *TABLES) and _are_packed(lines):
        return PACKED
    bare = _QUOTED.sub("q", sample).split("\n")
    marks = dict.fromkeys([*filter(str.strip, [earlier or ""]), *",;\t|"])
    everywhere = [mark for mark in marks if all(mark in line for line in bare)]
    rare = _RARE_SEPARATOR.search(bare[0])
    if rare and all(rare[0] in line for line in bare):
        # Two bars are an empty cell if single bars separate other cells.
        doubled = not rare[0].strip("|;") and rare[0][0] in sample.replace(rare[0], "")
        first = set(everywhere) <= {rare[0], *rare[0]} or bare[0][: rare.start()].isdecimal()
        if first and not doubled and (earlier in (None, rare[0]) or earlier not in sample):
            return str(rare[0])
    if everywhere == [earlier]:
        return str(earlier)
    if all(map(_SPACED_NUMBERS.match, bare)) and len({len(it.split()) for it in bare}) == 1:
        return " "
    # The first rows of baskets may all have a single item, so later ones are looked at too.
    further = _QUOTED.sub("q", _COMMENTS.sub("", text.lstrip()[:100_000]))
    present = [it for it in marks if len(it) == 1 and any(it in line for line in bare)]
    present = present or [mark for mark in ",;" if mark in further]
    if not (everywhere or earlier or options.shape in LISTS) and _by_colons(bare, bool(present)):
        return ":"
    if len(present) > 1:
        dialects = [_dialect(sample, mark, options.quote) for mark in present]
        scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
        return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)
    if present or (earlier and options.shape):
        return present[0] if present else earlier or ","
    # Nothing but spaces is left. In a CSV file, "New York" is one cell.
    spaced = [" " in line.strip() for line in bare]
    numbers = any(spaced) and not sample.strip("0123456789 \n")
    words = suffix not in (".csv", ".tsv") or (spaced[0] and spaced[-1])
    return " " if numbers or (words and ('"' not in sample or any(spaced))) else ","


def _by_colons(lines: list[str], others: bool) -> bool:
    """Whether all lines have equally many colons, which are not those of db:read or of SPMF.

    If there are `others` that might separate, it takes three colons, since a time has two.
    """
    colons, *uneven = {line.count(":") for line in lines}
    spaces = [" " in line.replace(": ", ":").strip() for line in lines]
    utilities = any(spaces) and all(map(_UTILITIES.search, lines))
    other_use = all(spaces) or utilities or any("://" in line for line in lines)
    return len(lines) > 1 and colons > 2 * others and not uneven and not other_use


def _dialect(text: str, delimiter: str, quote: str | None) -> SimpleDialect:
    """Standard quoting, unless the text has something that standard CSV cannot have."""
    mark, escape = re.escape(delimiter), ""
    opening, plain = rf'"(?<![^{mark}\r\n]")', rf'[^"{mark}\r\n]'
    if '"' in text:
        if re.search(rf'\\"{plain}', text):
            escape = "\\" * (delimiter != "\\")
        elif not quote and delimiter != " " and re.search(rf'{opening}{plain}+" *+{plain}', text):
            # A cell such as `"Big" saw` is text, unless other cells are properly quoted.
            quote = None if re.search(rf'{opening}[^"]*"({mark}|\r|\n|$)', text) else "none"
    elif not quote and "'" in text[:1000] and delimiter != "'":
        wrapped = re.compile(rf"(^|{mark}) *'[^']*' *({mark}|$)")
        quote = "'" if all(map(wrapped.search, sample_lines(text)[1:] or [""])) else None
    return SimpleDialect(delimiter, "" if quote == "none" else quote or '"', escape)


def _read_csv(text: str, dialect: SimpleDialect, padded: bool) -> Grid:
    delimiter, blocks, line = str(dialect.delimiter), line_blocks(text), 1
    _check_cells(text, delimiter)
    # A strict reader refuses spaces after a closing quote, so they are taken out first.
    padding = r'(?m)((?:^|{0}) *"[^"{0}\r\n][^"\r\n]*") +(?={0}|\r|$)'.format(re.escape(delimiter))
    trim = padded and delimiter != " " and '" ' in text

    def files() -> Iterator[io.StringIO]:
        # Quoted line breaks let a row go on from block to block.
        length = 0
        for block in blocks:
            first, part = line, text[block]
            yield io.StringIO(re.sub(padding, r"\1", part) if trim else part, newline="")
            length = length + len(part) if line == first else 0
            check_limit(length, MAX_ROW_LENGTH, "characters in a row")

    def rows() -> Iterator[tuple[int, list[str]]]:
        nonlocal line
        # Unless the reader is strict, a stray quote swallows the rows after it without a word.
        reader = csv.reader(
            chain.from_iterable(files()),
            delimiter=delimiter,
            quotechar=dialect.quotechar or None,
            quoting=csv.QUOTE_MINIMAL if dialect.quotechar else csv.QUOTE_NONE,
            escapechar=dialect.escapechar or None,
            skipinitialspace=padded,
            strict=True,
        )
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            problem = f"A quote is unclosed or misplaced, or a cell is too long ({error})."
            widths = (it.count(delimiter) for it in each_line(text) if it)
            if "limit" not in str(error) and len(set(widths)) == 1:
                problem += f" With {option('quote', 'none')}, quotes are text and all rows fit."
            raise at(line, problem) from None

    return Grid.of(rows())


def _check_cells(text: str, separators: str) -> None:
    if len(text) >= MAX_CELLS:
        check_limit(sum(map(text.count, separators)) + count_lines(text), MAX_CELLS, "cells")
