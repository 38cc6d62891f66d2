"""What a question may ask of one revision. Arrays answer it in memory, and Cypher in the store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, get_args

from fcagraph.analysis.implies import Verdict
from fcagraph.analysis.similar import Similar
from fcagraph.core.limits import check_count, check_share
from fcagraph.errors import InputError, UnknownNameError
from fcagraph.lattice.concept_tree import Couplings, Decays, Explanation, Walk
from fcagraph.lattice.concepts import Info
from fcagraph.queries.findings import Listed, Match, NearMiss, Rule

Sort = Literal["support", "size", "stability", "index"]
Introducing = Literal["objects", "attributes", "any"]

Brief = tuple[str, Sequence[str], int]
"""A concept's id, intent and support."""


class Place(NamedTuple):
    """A concept of the context. It has a support here only if the lattice holds it."""

    id: str
    intent: Sequence[str]
    support: int | None


class Surroundings(NamedTuple):
    intent: Sequence[str]
    support: int
    upper_count: int
    lower_count: int
    upper: Sequence[Brief]
    lower: Sequence[Brief]


class Members(NamedTuple):
    support: int
    extent: Sequence[str]
    own_objects: Sequence[str]
    own_object_count: int
    own_attributes: Sequence[str]


@dataclass(frozen=True)
class Selection:
    """A page of concepts, as `concepts` describes it."""

    sort: Sort
    reverse: bool
    attributes: list[str]
    introducing: Introducing | None
    min_support: int
    max_support: int | None
    min_size: int
    max_size: int | None
    offset: int
    limit: int | None
    maximal: bool = False
    min_stability: float | None = None  # with any number here, the concepts come with their index

    @property
    def needs_arrays(self) -> bool:
        """Whether it asks for something that only the lattice in memory works out."""
        return self.maximal or self.min_stability is not None

    def __post_init__(self) -> None:
        if self.sort not in get_args(Sort):
            raise InputError(
                f"Concepts sort by support, size, stability or index, not {self.sort!r}."
            )
        if self.min_stability is not None:
            check_share("stability", self.min_stability)
        if self.introducing not in (None, *get_args(Introducing)):
            raise InputError(
                f"Concepts introduce 'objects', 'attributes' or 'any', not {self.introducing!r}."
            )
        for field in ("min_size", "max_size", "offset", "limit"):
            check_count(field, getattr(self, field))
        if self.offset is None or self.min_size is None:
            raise InputError("The offset and min_size must be whole numbers, not None.")


class View(Protocol):
    """Each method is named after its query in cypher/analyst/, and refuses unknown names."""

    info: Info

    def find(self, attributes: list[str], objects: list[str]) -> Place: ...

    def concept(self, id: str, limit: int | None) -> Surroundings: ...

    def extent(self, intent: Sequence[str], limit: int | None) -> Members: ...

    def nearest(self, attributes: list[str], limit: int | None) -> list[NearMiss]: ...

    def join(self, ids: list[str]) -> Place: ...

    def meet(self, ids: list[str]) -> Place: ...

    def concepts(self, selection: Selection) -> list[Listed]: ...

    def rules(self, min_support: int, min_confidence: float, limit: int | None) -> list[Rule]: ...

    def implies(self, premise: list[str], conclusion: list[str], limit: int | None) -> Verdict: ...

    def similar(self, name: str, limit: int | None) -> list[Similar]: ...

    def search(self, text: str, limit: int | None) -> list[Match]: ...

    # These three are on the concept tree, and their queries are in cypher/tree/.

    def walk(self, root: str | None) -> Walk: ...

    def coupling(self, decays: Decays) -> Couplings: ...

    def explain(self, attribute: str, decays: Decays, limit: int | None) -> Explanation: ...


def no_concept(id: str, info: Info) -> UnknownNameError:
    below = ", or it lies below the threshold" if info.min_support else ""
    return UnknownNameError(
        f"No concept has the id {id!r} at revision {info.revision}. An edit may have removed it"
        f"{below}. find and concepts give the present ids."
    )
