"""A formal context: named objects, named attributes, and the crosses between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fcagraph.errors import InputError
from fcagraph.formats.record import Record, Report, naming
from fcagraph.names import Spelling, check_names, name_list, unknown
from fcagraph.reporting import Progress, log, silent

if TYPE_CHECKING:
    from fcagraph.analysis.cover import Cover
    from fcagraph.analysis.implications import Implication
    from fcagraph.analysis.implies import Verdict
    from fcagraph.analysis.redundant import Redundancy
    from fcagraph.analysis.similar import Similar
    from fcagraph.formats.atomic import Target
    from fcagraph.formats.source import Readable


class Context:
    """An immutable cross table, held sparsely.

    >>> context = Context({"duck": ["flies", "swims"], "owl": ["flies"]})
    >>> context.extent(["flies"]), context.intent(["duck"])
    (('duck', 'owl'), ('flies', 'swims'))

    Attributes
    ----------
    objects, attributes
        Distinct names.
    offsets, crosses
        Object `g` has the attributes numbered `crosses[offsets[g]:offsets[g + 1]]`, ascending.
    reading
        How the source was read and scaled, as plain JSON values; empty if there was none.
    description, notices
        The same in words: a line or two, and what was guessed, renamed or left out.
    source
        The file that it was read from, if any.
    """

    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    offsets: NDArray[np.int64]
    crosses: NDArray[np.int32]
    reading: Mapping[str, Any]
    description: str = ""
    notices: tuple[str, ...] = ()
    source: Path | None = None

    def __init__(self, rows: Mapping[str, Iterable[str]], attributes: Iterable[str] = ()) -> None:
        """Take each object's attributes. `attributes` may add some that no object has."""
        numbers = {name: number for number, name in enumerate(name_list(attributes))}
        lists = [
            sorted(numbers.setdefault(name, len(numbers)) for name in name_list(row))
            for row in rows.values()
        ]
        self.objects, self.attributes, self.reading = tuple(rows), tuple(numbers), {}
        self.offsets = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        self.crosses = np.array([number for row in lists for number in row], np.int32)
        check_names("object", self.objects)
        check_names("attribute", self.attributes)

    @classmethod
    def read(cls, source: "Readable", **options: Any) -> "Context":
        """Read a path, `-` for standard input, or an open file, in any format of docs/files.md.

        The options are those of the command line: `as_`, `id_column`, `header`, `columns`, `drop`,
        `sheet`, `encoding`, `delimiter`, `object`, `attribute`, `split`, `scale`, `negate`,
        `missing`, `decimal` and `date_format`. `like=context.reading` treats a new file as an
        earlier one was treated.
        """
        context, settings = read_source(source, options)
        context.tell()
        if settings.get("min_support") or settings.get("order"):
            log.info(
                "Its threshold and order are not part of a context. Lattice.restore uses them."
            )
        return context

    @classmethod
    def from_pairs(cls, pairs: Iterable[Sequence[Any]]) -> Self:
        """Take (object, attribute) pairs. An attribute may be None, for none, or a list."""
        from fcagraph.formats.pairs import from_pairs

        return cls._from_record(from_pairs(pairs), Report(), "")

    @classmethod
    def from_frame(cls, frame: Any, **options: Any) -> Self:
        """Scale a pandas or Polars frame as `read` does a table, with the same options."""
        from fcagraph.formats.frames import frame_table
        from fcagraph.formats.options import Options
        from fcagraph.formats.read import read_columns

        settled, report = Options.of(options), Report()
        with naming("The frame"):
            record = read_columns(frame_table(frame, settled, report), settled, report)
            context = cls._from_record(record, report, "the frame")
        context.tell()
        return context

    @classmethod
    def from_array(
        cls,
        array: Any,
        objects: Sequence[str] | None = None,
        attributes: Sequence[str] | None = None,
    ) -> Self:
        """Take a NumPy or SciPy array of true and false, or 1 and 0, with a row for each object."""
        from fcagraph.formats.frames import array_record

        return cls._from_record(array_record(array, objects, attributes), Report(), "")

    @classmethod
    def from_dict(cls, rows: Mapping[Any, Iterable[Any]]) -> Self:
        """Take each object's set of attributes. Unlike `Context(rows)`, numbers may be names."""
        from fcagraph.formats.pairs import from_pairs

        return cls._from_record(from_pairs(rows.items(), "dict"), Report(), "")

    @classmethod
    def _from_record(cls, record: Record, report: Report, name: str) -> Self:
        context = cls.from_crosses(
            record.objects, record.attributes, record.rows, record.columns, record.reading
        )
        if report.shape:
            if not context.incidences:
                report.notice("It has no crosses." if context.objects else "It has no objects.")
            context.description = f"Read {name} as {report.description}"
        context.notices = tuple(report.notices)
        return context

    def tell(self) -> None:
        """Log how the source was read."""
        if self.description:
            log.info("%s", self.description)
        for notice in self.notices:
            log.warning("%s", notice)

    @classmethod
    def from_crosses(
        cls,
        objects: Sequence[str],
        attributes: Sequence[str],
        rows: ArrayLike,
        columns: ArrayLike,
        reading: Mapping[str, Any] | None = None,
    ) -> Self:
        """Take the row and column number of each cross, in any order, repeats allowed."""
        check_names("object", objects)
        check_names("attribute", attributes)
        rows, columns = np.asarray(rows, np.int64), np.asarray(columns, np.int64)
        for numbers, names in ((rows, objects), (columns, attributes)):
            if len(numbers) and not 0 <= numbers.min() <= numbers.max() < len(names):
                raise InputError("A cross lies outside the table.")
        cells = np.sort(rows << 32 | columns)
        cells = cells[np.diff(cells, prepend=-1) != 0]
        offsets = np.searchsorted(cells, np.arange(len(objects) + 1) << 32)
        return cls.trusted(objects, attributes, offsets, cells.astype(np.int32), reading or {})

    @classmethod
    def trusted(
        cls,
        objects: Sequence[str],
        attributes: Sequence[str],
        offsets: NDArray[np.int64],
        crosses: NDArray[np.int32],
        reading: Mapping[str, Any],
    ) -> Self:
        """Wrap parts that come from a checked context, without checking them again."""
        context = cls.__new__(cls)
        context.objects, context.attributes = tuple(objects), tuple(attributes)
        context.offsets, context.crosses, context.reading = offsets, crosses, reading
        return context

    @cached_property
    def object_numbers(self) -> dict[str, int]:
        return dict(zip(self.objects, range(len(self.objects)), strict=True))

    @cached_property
    def attribute_numbers(self) -> dict[str, int]:
        return dict(zip(self.attributes, range(len(self.attributes)), strict=True))

    @cached_property
    def object_spelling(self) -> Spelling:
        return Spelling(self.object_numbers)

    @cached_property
    def attribute_spelling(self) -> Spelling:
        return Spelling(self.attribute_numbers)

    @cached_property
    def supports(self) -> NDArray[np.int64]:
        """The number of objects that have each attribute."""
        return np.bincount(self.crosses, minlength=len(self.attributes))

    @cached_property
    def cross_objects(self) -> NDArray[np.int32]:
        """The object number of each entry of `crosses`."""
        return np.repeat(np.arange(len(self.objects), dtype=np.int32), np.diff(self.offsets))

    @property
    def incidences(self) -> int:
        return len(self.crosses)

    def number_objects(self, names: str | Iterable[str]) -> list[int]:
        """The numbers of these objects. An unknown name is refused, with the nearest known."""
        return _numbers("object", self.object_spelling.all(names), self.object_numbers)

    def number_attributes(self, names: str | Iterable[str]) -> list[int]:
        """The numbers of these attributes. An unknown name is refused, with the nearest known."""
        return _numbers("attribute", self.attribute_spelling.all(names), self.attribute_numbers)

    def row(self, number: int) -> tuple[str, ...]:
        """The attributes of the object with this number."""
        crosses = self.crosses[self.offsets[number] : self.offsets[number + 1]]
        return tuple(map(self.attributes.__getitem__, crosses.tolist()))

    def rows(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each object with its attributes."""
        return ((name, self.row(number)) for number, name in enumerate(self.objects))

    def extent(self, attributes: str | Iterable[str]) -> tuple[str, ...]:
        """The objects that have all these attributes."""
        wanted = self.number_attributes(attributes)
        return _shared(self.objects, self.cross_objects, self.crosses, wanted)

    def intent(self, objects: str | Iterable[str]) -> tuple[str, ...]:
        """The attributes that all these objects have."""
        wanted = self.number_objects(objects)
        return _shared(self.attributes, self.crosses, self.cross_objects, wanted)

    def implies(
        self,
        premise: str | Iterable[str],
        conclusion: str | Iterable[str],
        *,
        limit: int | None = None,
    ) -> "Verdict":
        """Whether all objects with the premise have the conclusion, and `limit` that do not."""
        from fcagraph.analysis.implies import implies

        return implies(self, premise, conclusion, limit=limit)

    def implications(self, **options: Any) -> "list[Implication]":
        """The Duquenne-Guigues basis. `analysis.implications` explains the options: `min_support`,
        `max_premise`, `max_implications`, `max_concepts` and `progress`."""
        from fcagraph.analysis.implications import implications

        return implications(self, **options)

    def similar(self, name: str, *, limit: int | None = 10) -> "list[Similar]":
        """The objects most like this one by the Jaccard index, and in what."""
        from fcagraph.analysis.similar import similar

        return similar(self, name, limit=limit)

    def cover(
        self, *, limit: int | None = None, coverage: float = 1.0, progress: Progress = silent
    ) -> "Cover":
        """Concepts taken greedily, until there are `limit` or they cover that share of crosses."""
        from fcagraph.analysis.cover import cover

        return cover(self, limit=limit, coverage=coverage, progress=progress)

    def redundant(self, *, progress: Progress = silent) -> "Redundancy":
        """The objects and attributes that are duplicates, or follow from others."""
        from fcagraph.analysis.redundant import redundant

        return redundant(self, progress=progress)

    def write(
        self, path: "Target", settings: Mapping[str, Any] | None = None, *, yes: bool = False
    ) -> None:
        """Save as .cxt, .csv, .tsv, .xlsx or .json, by the path's ending, whole or not at all.

        Only JSON holds every name, the reading, and a lattice's `settings`: `min_support` and
        `order`. It needs `yes` to replace a source, or a file that fcagraph did not write.
        """
        from fcagraph.formats.write import write

        write(path, self.objects, self.attributes, self._lists(), self.reading, settings, yes)

    def to_document(self, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What `write` saves as JSON. `read` passes over any keys that are added to it."""
        from fcagraph.formats.documents import make_document

        return make_document(self.objects, self.attributes, self._lists(), self.reading, settings)

    def to_pandas(self, sparse: bool = False) -> Any:
        """A frame of true and false, indexed by object. A large context needs `sparse=True`."""
        from fcagraph.formats.frames import boolean_frame

        return boolean_frame(
            Record(self.objects, self.attributes, self.cross_objects, self.crosses, {}), sparse
        )

    def _lists(self) -> Iterator[list[int]]:
        crosses = self.crosses.tolist()
        return (crosses[start:stop] for start, stop in pairwise(self.offsets.tolist()))

    def __eq__(self, other: object) -> bool:
        """Contexts are equal if their names and crosses are, in whatever order."""
        if not isinstance(other, Context):
            return NotImplemented
        return set(self.attributes) == set(other.attributes) and (
            {name: set(row) for name, row in self.rows()}
            == {name: set(row) for name, row in other.rows()}
        )

    def __repr__(self) -> str:
        return (
            f"<Context: {len(self.objects):,} objects, {len(self.attributes):,} attributes, "
            f"{self.incidences:,} crosses>"
        )


class Loaded(NamedTuple):
    """A file's context, and the lattice's `min_support` and `order` if the file is a backup."""

    context: Context
    settings: dict[str, Any]


def read_source(source: "Readable", options: Mapping[str, Any]) -> Loaded:
    """Read a file, and log nothing."""
    from fcagraph.formats.options import Options
    from fcagraph.formats.read import read
    from fcagraph.formats.source import source_name

    settled, report, name = Options.of(options), Report(), source_name(source)
    with naming(name):
        record = read(source, settled, report)
        settings = record.reading.pop("settings", {})
        context = Context._from_record(record, report, name)
    if (path := Path(name).expanduser()).is_file():
        context.source = path.absolute()
    return Loaded(context, settings)


def _numbers(kind: str, names: list[str], numbers: Mapping[str, int]) -> list[int]:
    try:
        return [numbers[name] for name in names]
    except KeyError as error:
        raise unknown(kind, error.args[0], numbers) from None


def _shared(
    names: Sequence[str], own: NDArray[np.int32], other: NDArray[np.int32], wanted: list[int]
) -> tuple[str, ...]:
    """The derivation operator, for either side of the crosses `(own[i], other[i])`."""
    hits = np.bincount(own[np.isin(other, wanted)], minlength=len(names))
    return tuple(names[number] for number in np.flatnonzero(hits == len(wanted)).tolist())
