"""The way in: from a file or a frame, and the user's options, to a dataset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fcagraph.formats.dataset import Dataset
from fcagraph.formats.frames import frame_table
from fcagraph.formats.options import Options
from fcagraph.formats.read import read, read_table
from fcagraph.formats.record import Report, naming
from fcagraph.formats.source import Readable, source_name


def read_file(source: Readable, options: Mapping[str, Any]) -> Dataset:
    """Read a path or a stream, and log nothing."""
    settled, name = Options.of(options), source_name(source)
    with naming(name):
        dataset = Dataset.of(*read(source, settled), name)
    path = Path(name).expanduser()
    return replace(dataset, path=path.absolute()) if path.is_file() else dataset


def read_frame(frame: Any, options: Mapping[str, Any]) -> Dataset:
    """Read a pandas or Polars frame, and log nothing."""
    settled, report = Options.of(options), Report()
    with naming("The frame"):
        table = frame_table(frame, settled, report)
        return Dataset.of(*read_table(table, settled, report, frame=True), "the frame")
