"""What the questions about roles give."""

from dataclasses import dataclass
from typing import Literal

from fcagraph.core.results import Results, Tabular

ChangeKind = Literal["added", "removed", "changed", "reassigned"]
FindingKind = Literal["unexplained", "lacks", "nearly", "unassigned", "gone", "fits"]


@dataclass(frozen=True, slots=True)
class Role:
    """Some `attributes`, and the `objects` assigned to them. Mining leaves a `fixed` role alone."""

    name: str
    attributes: tuple[str, ...]
    objects: tuple[str, ...] = ()
    fixed: bool = False


@dataclass(frozen=True, slots=True)
class RoleChange:
    """How a kept role differs from before: the attributes and objects that it gained and lost."""

    role: str
    change: ChangeKind
    attributes_gained: tuple[str, ...]
    attributes_lost: tuple[str, ...]
    objects_gained: tuple[str, ...]
    objects_lost: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Roles(Tabular):
    """Roles that give each object exactly its attributes, and how few such roles there could be.

    There can be no fewer than `lower_bound`, with the fixed roles counted in. If there are that
    many, they are `proven` minimal. The `witnesses` are crosses that no fixed role covers, and of
    which no two fit in one role. They prove all of the bound but the part `raised_by_solver`.
    `changes` compares the roles with those that a lattice kept before.
    """

    roles: tuple[Role, ...]
    lower_bound: int
    proven: bool
    witnesses: tuple[tuple[str, str], ...]
    raised_by_solver: int
    interrupted: bool = False
    kept: bool = False
    changes: tuple[RoleChange, ...] = ()

    def _rows(self) -> Results[Role]:
        return Results(self.roles, Role)


@dataclass(frozen=True, slots=True)
class Finding:
    """One fact about an object's access. docs/roles.md explains each kind of `finding`."""

    object: str
    finding: FindingKind
    role: str | None
    attributes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Review(Tabular):
    """The grants held against the roles.

    `fits` pairs each object with the roles that it needs today, and `exceptions` has all else.
    `explained` of the `incidences` lie in a role that their object fits.
    """

    fits: tuple[Finding, ...]
    exceptions: tuple[Finding, ...]
    explained: int
    incidences: int

    def _rows(self) -> Results[Finding]:
        return Results((*self.exceptions, *self.fits), Finding)
