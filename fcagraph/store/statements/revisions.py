"""The LatticeRevision nodes, which make up the history of a lattice."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fcagraph.store.runner import Runner


def write_revision(
    runner: Runner, name: str, header: Mapping[str, Any], revisions: Sequence[Mapping[str, Any]]
) -> None:
    runner.counters("store/write_revision", name=name, header=header, revisions=revisions)


def landed(runner: Runner, history_key: str, number: int, operation: str) -> bool:
    return (
        runner.first(
            int, "store/landed", historyKey=history_key, number=number, operation=operation
        )
        is not None
    )


class LogRow(NamedTuple):
    number: int
    time: int  # in milliseconds since 1970
    summary: str


def log(runner: Runner, history_key: str, first: int, last: int) -> list[LogRow]:
    return runner.rows(LogRow, "store/log", historyKey=history_key, first=first, last=last)


class RevisionRow(NamedTuple):
    summary: str
    difference: bytes
    undoable: int
    baseline: int
    after_sync: bytes | None


def revisions(runner: Runner, history_key: str, first: int, last: int) -> list[RevisionRow]:
    return runner.rows(
        RevisionRow, "store/revisions", historyKey=history_key, first=first, last=last
    )


class CheckpointRow(NamedTuple):
    number: int
    checkpoint: bytes


def checkpoint(runner: Runner, history_key: str, first: int, last: int) -> CheckpointRow | None:
    return runner.first(
        CheckpointRow, "store/checkpoint", historyKey=history_key, first=first, last=last
    )
