"""A context together with all that reading it brought to light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.settings import Settings
from fcagraph.core.reporting import log
from fcagraph.formats.provenance import Provenance
from fcagraph.formats.record import Record, Report


class NodeLink(NamedTuple):
    """An object or an attribute, and the node of the user's own graph that it stands for."""

    is_object: bool
    name: str
    node: str  # its element id
    property: str  # the one that names the node, and then its value
    value: Any


@dataclass(frozen=True)
class Dataset:
    context: CrossTable
    provenance: Provenance = Provenance()
    settings: Settings | None = None  # those of a backup's lattice
    path: Path | None = None
    description: str = ""  # how it was read, in a line or two
    notices: tuple[str, ...] = ()  # what was guessed, renamed or left out
    history: Sequence[Any] = ()  # a backup's revisions, as JSON values
    links: Sequence[NodeLink] | None = None  # those to make, if it came from a query just now
    kept: Sequence[Any] = ()  # a backup's roles and other kept items, as JSON values

    @classmethod
    def of(cls, record: Record, report: Report | None = None, name: str = "") -> Self:
        context = CrossTable.from_crosses(
            record.objects, record.attributes, record.rows, record.columns
        )
        dataset = cls(
            context, record.provenance, record.settings, history=record.history, kept=record.kept
        )
        if report is None:
            return dataset
        if not context.incidences:
            report.notice("It has no crosses." if context.objects else "It has no objects.")
        description = f"Read {name} as {report.description}"
        return replace(dataset, description=description, notices=tuple(report.notices))

    def tell(self) -> None:
        """Log how it was read."""
        if self.description:
            log.info("%s", self.description)
        for notice in self.notices:
            log.warning("%s", notice)
