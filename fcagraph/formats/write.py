"""A context to a file, in the format that the file's name asks for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fcagraph.errors import InputError
from fcagraph.formats.atomic import Target, atomic_write, format_suffix
from fcagraph.formats.cxt import cxt_lines
from fcagraph.formats.documents import make_document
from fcagraph.formats.record import naming
from fcagraph.formats.sheets import csv_lines

SUFFIXES = (".cxt", ".csv", ".tsv", ".xlsx", ".json")


def write(
    path: Target,
    objects: Sequence[str],
    attributes: Sequence[str],
    lists: Iterator[list[int]],
    reading: Mapping[str, Any],
    settings: Mapping[str, Any] | None,
    yes: bool,
) -> None:
    suffix = format_suffix(path)
    if suffix not in SUFFIXES:
        raise InputError(f"Cannot tell a format from {path}. End it in {', '.join(SUFFIXES)}.")
    with atomic_write(path, yes) as file, naming(f"Cannot write {path}"):
        if suffix == ".cxt":
            file.writelines(cxt_lines(objects, attributes, lists))
        elif suffix == ".xlsx":
            from fcagraph.formats.workbook import write_workbook

            write_workbook(file, objects, attributes, lists)
        elif suffix == ".json":
            document = make_document(objects, attributes, lists, reading, settings)
            file.write(json.dumps(document, separators=(",", ":")).encode() + b"\n")
        else:
            file.writelines(
                csv_lines(objects, attributes, lists, "," if suffix == ".csv" else "\t")
            )
