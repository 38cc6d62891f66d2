"""What Calamine does not tell of a workbook: how far it unfolds, and which formulas lack a value.

Calamine allocates every cell of a sheet, copies a shared string into each cell that uses it, and
gives a formula without a value as a blank cell. So the sheets' XML is looked at first.
"""

import io
import posixpath
import re
import zipfile
from array import array
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter

from fcagraph.formats.limits import MAX_BYTES, MAX_CELLS, MAX_SHEET_CELLS, check_limit
from fcagraph.formats.markup import parse_xml
from fcagraph.formats.source import read_bounded

# A row and a column, each counted from 0.
Place = tuple[int, int]

_FORMULA = rb"<f[^<>]*+(?:(?<=/)>|>[^<]*+</f>)"
# Any cell but one that is written as Excel writes it, with its address and any formula's value.
_UNUSUAL_CELL = re.compile(
    rb'c(?<=[<:]c)(?=[\s/>])(?!(?<=<c) r="[A-Z]{1,3}\d{1,7}"(?: s="\d+")?'
    rb'(?: t="str">%b<v|(?: t="\w+")?(?:/>|></c>|><v>|><is>|>%b<v>[^<])))' % (_FORMULA, _FORMULA)
)
_COLUMN = re.compile(rb'<c r="([A-Z]+)[^>]*+(?<!/)>')
_ROW = re.compile(rb'<c r="[A-Z]+(\d+)[^>]*+(?<!/)>')


def survey_workbook(data: bytes) -> dict[str, list[Place]]:
    """Refuse a workbook that is past the limits. Give each sheet's formulas that lack a value."""
    parts = _unpack(data)
    if "xl/workbook.xml" not in parts:
        raise zipfile.BadZipFile("an archive of another kind")
    paths, stale = _sheet_paths(parts)
    lengths = _string_lengths(parts.get("xl/sharedstrings.xml", b"<sst/>"))
    longest, cells, characters, uncomputed = max(lengths, default=0), 0, 0, {}
    for name, path in paths:
        xml = parts[path]
        survey = _glance(xml, longest, stale, MAX_BYTES // len(paths))
        survey = survey or _Survey(lengths).of(xml, stale)
        area = survey.height * survey.width
        check_limit(area, MAX_SHEET_CELLS, "cells in a sheet, blank ones included")
        check_limit(cells := cells + area, MAX_CELLS, "cells")
        check_limit(characters := characters + survey.characters, MAX_BYTES, "characters in cells")
        uncomputed[name] = survey.uncomputed
    return uncomputed


def _unpack(data: bytes) -> dict[str, bytes]:
    """The parts of the archive, by their names in lower case, as Calamine finds them."""
    parts, size = {}, 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        check_limit(sum(part.file_size for part in members), MAX_BYTES, "bytes when unpacked")
        for part in members:
            name = part.filename.lower().replace("\\", "/")
            if name in parts or part.compress_type > zipfile.ZIP_DEFLATED:
                raise zipfile.BadZipFile("a part is repeated, or packed in an unusual way")
            # The stated size may be false, and Calamine does not stop at it as `zipfile` does.
            part.file_size = 2 * MAX_BYTES
            with archive.open(part) as file:
                parts[name] = read_bounded(file)
            check_limit(size := size + len(parts[name]), MAX_BYTES, "bytes when unpacked")
    return parts


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _sheet_paths(parts: dict[str, bytes]) -> tuple[list[tuple[str, str]], bool]:
    """Each sheet's name and part, and whether the workbook asks to be computed when it opens."""
    targets: dict[str, str] = {}
    sheets: dict[str, str] = {}
    stale = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal stale
        tag, about = _local(tag), {_local(key): value for key, value in attributes.items()}
        if tag == "Relationship":
            target = about.get("Target", "").lower()
            path = target if target.startswith("xl/") else posixpath.join("xl", target)
            targets[about.get("Id", "")] = posixpath.normpath(path).lstrip("/")
        elif tag == "sheet" and about.get("id"):
            path = targets[about["id"]]
            if path in sheets:
                raise zipfile.BadZipFile("two sheets are the same part")
            sheets[path] = about.get("name", "")
        elif tag == "calcPr":
            stale = about.get("fullCalcOnLoad") in ("1", "true")

    parse_xml(parts.get("xl/_rels/workbook.xml.rels", b"<Relationships/>"), start)
    parse_xml(parts["xl/workbook.xml"], start)
    return [(name, path) for path, name in sheets.items()], stale


def _string_lengths(xml: bytes) -> "array[int]":
    """The length of each shared string."""
    lengths = array("q")

    def start(tag: str, _: dict[str, str]) -> None:
        if tag == "si" or tag.endswith(":si"):
            lengths.append(0)

    def text(piece: str) -> None:
        if lengths:
            lengths[-1] += len(piece)

    parse_xml(xml, start, text)
    return lengths


@lru_cache(2**14)
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(c) - 64) * 26**n for n, c in enumerate(letters.upper()[:8][::-1]))


def _glance(xml: bytes, longest: int, stale: bool, characters: int) -> "_Survey | None":
    """The survey of an ordinary sheet, which is quick to tell. None for any other."""
    most = xml.count(b' t="s"') * longest
    if most > characters or b"\0" in xml or (stale and b"</f>" in xml) or _UNUSUAL_CELL.search(xml):
        return None
    rows, columns = (set(map(itemgetter(1), it.finditer(xml))) for it in (_ROW, _COLUMN))
    width = max((_column_number(letters.decode()) for letters in columns), default=0)
    return _Survey(array("q"), max(map(int, rows), default=0), width)


@dataclass
class _Survey:
    """A sheet from A1 to its last filled cell. `characters` counts its uses of shared strings."""

    lengths: "array[int]"
    height: int = 0
    width: int = 0
    characters: int = 0
    uncomputed: list[Place] = field(default_factory=list)

    def of(self, xml: bytes, stale: bool) -> "_Survey":
        """Go through every cell. A cell or row without an address follows the one before it."""
        row = line = column = 0
        kind, inside, computed = "", "", False
        content: dict[str, str] = {}
        zeros: list[Place] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, line, column, kind, inside
            inside = _local(tag)
            if inside == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif inside == "c":
                line, column, kind = row, column + 1, attributes.get("t", "")
                if address := attributes.get("r"):
                    letters = address.rstrip("0123456789")
                    line, column = int(address[len(letters) :]), _column_number(letters)
                content.clear()
            elif inside in ("f", "v", "is"):
                content[inside] = ""
                self.height, self.width = max(self.height, line), max(self.width, column)

        def text(piece: str) -> None:
            if inside == "v":
                content["v"] += piece

        def end(tag: str) -> None:
            nonlocal inside, computed
            inside = ""
            if _local(tag) != "c":
                return
            value = content.get("v", "").strip()
            if kind == "s" and "v" in content:
                number = int(value) if value.isdecimal() else 0
                self.characters += self.lengths[number] if number < len(self.lengths) else 0
                check_limit(self.characters, MAX_BYTES, "characters in cells")
            if "f" not in content or "is" in content:
                return
            # The empty text is a value, as of =IF(A1, "X", "").
            if not value and not (kind == "str" and "v" in content):
                self.uncomputed.append((line - 1, column - 1))
            elif value == "0" and kind in ("", "n"):
                zeros.append((line - 1, column - 1))
            elif kind != "e":
                computed = True

        parse_xml(xml, start, text, end)
        # XlsxWriter, and so pandas, saves 0 for every formula and leaves the computing to Excel.
        if stale and not computed:
            self.uncomputed += zeros
        return self
