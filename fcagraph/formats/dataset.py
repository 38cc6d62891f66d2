"""A context together with all that reading it brought to light."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.settings import Settings
from fcagraph.core.reporting import log
from fcagraph.formats.provenance import Provenance
from fcagraph.formats.record import Record, Report


@dataclass(frozen=True)
class Dataset:
    context: CrossTable
    provenance: Provenance = Provenance()
    settings: Settings | None = None  # those of a backup's lattice
    path: Path | None = None
    description: str = ""  # how it was read, in a line or two
    notices: tuple[str, ...] = ()  # what was guessed, renamed or left out

    @classmethod
    def of(cls, record: Record, report: Report | None = None, name: str = "") -> Self:
        context = CrossTable.from_crosses(
            record.objects, record.attributes, record.rows, record.columns
        )
        dataset = cls(context, record.provenance, record.settings)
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
