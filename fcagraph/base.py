"""What a lattice in memory and a stored one have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fcagraph.context import Context
from fcagraph.edits.editable import Editable, Names
from fcagraph.questions import Questions
from fcagraph.records import Concept, Explanation, Info, Link, TreeNode, TreePath
from fcagraph.tree import BRANCH_DECAY, LEAF_DECAY, Walk, check_decays, list_nodes, list_paths

if TYPE_CHECKING:
    from fcagraph.attenuation import Attenuation
    from fcagraph.formats.source import Readable
    from fcagraph.table import Table

Result = TypeVar("Result")


class BaseLattice(Editable, Questions):
    """A concept lattice with its context and its concept tree. Each answer is of one revision."""

    @abstractmethod
    def info(self) -> Info:
        """The revision and the counts."""

    @abstractmethod
    def table(self) -> "Table":
        """All concepts and links, as arrays."""

    @abstractmethod
    def _walk(self, root: str | None, work: Callable[[Walk], Result]) -> Result: ...

    @abstractmethod
    def _coupling(self, leaf_decay: float, branch_decay: float) -> dict[str, float]: ...

    @abstractmethod
    def _explain(
        self, attribute: str, decays: tuple[float, float], limit: int | None
    ) -> Explanation: ...

    @property
    def context(self) -> Context:
        return self.blueprint.context

    @property
    def reading(self) -> Mapping[str, Any]:
        """How the source was read and scaled."""
        return self.context.reading

    def read(self, source: "Readable", **options: Any) -> Context:
        """Read a file as this lattice's source was read, for `add_objects` and `sync`."""
        like = {} if "cypher" in (reading := self.reading) else reading
        return Context.read(source, like=like, **options)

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

    def __iter__(self) -> Iterator[Concept]:
        """The concepts, by falling support."""
        from fcagraph.table import all_concepts

        return all_concepts(self.table())

    def links(self) -> Iterator[Link]:
        """The cover links."""
        from fcagraph.table import all_links

        return all_links(self.table())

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

    def explain_coupling(
        self,
        attribute: str,
        leaf_decay: float = LEAF_DECAY,
        branch_decay: float = BRANCH_DECAY,
        limit: int | None = None,
    ) -> Explanation:
        """Where an attribute's coupling comes from: the `limit` largest terms of its sum."""
        check_decays(leaf_decay, branch_decay)
        decays = leaf_decay, branch_decay
        return self._spelt(lambda names, _: self._explain(names[0], decays, limit), [attribute])

    def attenuate(
        self,
        steps: int | None = None,
        keep: int | None = None,
        until_concepts: int | None = None,
        protect: Names = (),
        leaf_decay: float = LEAF_DECAY,
        branch_decay: float = BRANCH_DECAY,
    ) -> "Attenuation":
        """Forget the least coupled attribute, again and again, on a copy. Yields steps lazily.

        It stops after `steps`, at `keep` attributes or at `until_concepts` concepts, whichever
        comes first, or else when only the attributes in `protect` are left.
        """
        from fcagraph.attenuation import Attenuation, Stop

        check_decays(leaf_decay, branch_decay)
        stop = Stop(steps, keep, until_concepts)
        return Attenuation(self, stop, protect, (leaf_decay, branch_decay))

    def export(self, path: str | Path, what: str | None = None, *, yes: bool = False) -> None:
        """Write the `"context"`, the `"lattice"` or the `"tree"`, as the file's ending says.

        By default that is the lattice for GraphML and DOT, and otherwise the context. It needs
        `yes` to replace a source, or a file that fcagraph did not write.
        """
        from fcagraph.exports import export

        export(self, Path(path), what, yes)

    def to_pandas(self) -> Any:
        """A frame of the concepts by id: intent, support, upper neighbours, tree parent, label."""
        from fcagraph.exports.frames import to_pandas

        return to_pandas(self.table())

    def to_networkx(self, tree: bool = False) -> Any:
        """A directed graph of the cover links, pointing up, or of the tree, pointing down."""
        from fcagraph.exports.frames import to_networkx

        return to_networkx(self.table(), tree)

    def draw(self, path: str | Path, **options: Any) -> None:
        """Draw the lattice as SVG, PNG or PDF. The options are those of `drawing.draw`."""
        from fcagraph.drawing import draw

        draw(self, path, **options)

    def _repr_svg_(self) -> str:
        from fcagraph.drawing import to_svg

        return to_svg(self)
