"""What a lattice in memory and a stored one have in common."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from fcagraph.blueprint import Blueprint
from fcagraph.context import Context
from fcagraph.edits.editable import Editable
from fcagraph.records import Info, TreeNode, TreePath
from fcagraph.tree import BRANCH_DECAY, LEAF_DECAY, Walk, check_decays, list_nodes, list_paths

if TYPE_CHECKING:
    from fcagraph.table import Table

Result = TypeVar("Result")


class BaseLattice(Editable):
    """A concept lattice with its context and its concept tree. Each answer is of one revision."""

    @abstractmethod
    def info(self) -> Info:
        """The revision and the counts."""

    @property
    @abstractmethod
    def blueprint(self) -> Blueprint:
        """The context, the threshold and the attribute order."""

    @abstractmethod
    def table(self) -> "Table":
        """All concepts and links, as arrays."""

    @abstractmethod
    def _walk(self, root: str | None, work: Callable[[Walk], Result]) -> Result: ...

    @abstractmethod
    def _coupling(self, leaf_decay: float, branch_decay: float) -> dict[str, float]: ...

    @property
    def context(self) -> Context:
        return self.blueprint.context

    @property
    def reading(self) -> Mapping[str, Any]:
        """How the source was read: `Context.read(file, like=lattice.reading)` does the same."""
        return self.context.reading

    @property
    def attribute_order(self) -> tuple[str, ...]:
        return self.blueprint.attribute_order

    @property
    def revision(self) -> int:
        return self.info().revision

    @property
    def link_count(self) -> int:
        return self.info().links

    def __len__(self) -> int:
        return self.info().concepts

    def tree(
        self, root: str | None = None, depth: int | None = None, limit: int | None = None
    ) -> list[TreeNode]:
        """The concept tree, each node followed by its subtree, siblings in attribute order.

        It starts at the concept whose id is `root`, or at the top, and goes `depth` levels down.
        """
        return self._walk(root, lambda walk: list_nodes(walk, depth, limit))

    def paths(self, limit: int | None = None) -> list[TreePath]:
        """The tree's root-to-leaf paths."""
        return self._walk(None, lambda walk: list_paths(walk, limit))

    def coupling(
        self, leaf_decay: float = LEAF_DECAY, branch_decay: float = BRANCH_DECAY
    ) -> dict[str, float]:
        """Each attribute's coupling in the concept tree, strongest first."""
        check_decays(leaf_decay, branch_decay)
        return self._coupling(leaf_decay, branch_decay)
