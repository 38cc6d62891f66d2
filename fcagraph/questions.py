"""Analysts' questions, with the same names and results in memory and in the store."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar
from unicodedata import normalize

from fcagraph.analysis import navigation
from fcagraph.analysis.implies import Verdict
from fcagraph.analysis.similar import Similar
from fcagraph.analysis.tables import check_count
from fcagraph.analysis.view import Introducing, Selection, Sort, View
from fcagraph.answers import MIN_CONFIDENCE, Derived, Found, Listed, Match, Rule
from fcagraph.blueprint import Blueprint, support_count
from fcagraph.edits.editable import Names
from fcagraph.errors import BelowThresholdError, InputError
from fcagraph.names import name_list
from fcagraph.records import Concept
from fcagraph.reporting import Progress, counted, log, silent

if TYPE_CHECKING:
    from fcagraph.analysis.cover import Cover
    from fcagraph.analysis.implications import Implication
    from fcagraph.analysis.redundant import Redundancy

Answer = TypeVar("Answer")


class Questions(ABC):
    """Each answer is of one revision. A `limit` of None is no limit."""

    _progress: Progress = staticmethod(silent)

    @property
    @abstractmethod
    def blueprint(self) -> Blueprint:
        """The context, the threshold and the attribute order."""

    @abstractmethod
    def _ask(self, question: Callable[[View], Answer]) -> Answer: ...

    def _spelt(
        self, work: Callable[[list[str], list[str]], Answer], attributes: Names, objects: Names = ()
    ) -> Answer:
        """Do `work` on these names as the lattice spells them."""
        context = self.blueprint.context
        return work(
            context.attribute_spelling.all(attributes), context.object_spelling.all(objects)
        )

    def _ask_about(
        self,
        question: Callable[[View, list[str], list[str]], Answer],
        attributes: Names,
        objects: Names = (),
    ) -> Answer:
        return self._spelt(
            lambda *names: self._ask(lambda view: question(view, *names)), attributes, objects
        )

    def find(
        self, attributes: Names = (), objects: Names = (), *, limit: int | None = None
    ) -> Found:
        """The concept of these attributes and of all that these objects share, or else the top.

        `limit` bounds each list of objects, neighbours and near misses.
        """
        check_count("limit", limit)
        return self._ask_about(partial(navigation.find, limit=limit), attributes, objects)

    def concept(self, id: str | Concept, *, limit: int | None = None) -> Found:
        """What `find` gives, for the concept with this id. UnknownNameError if there is none."""
        check_count("limit", limit)
        return self._ask(lambda view: navigation.concept(view, navigation.id_of(id), limit))

    def join(
        self,
        *concepts: str | Concept,
        attributes: Names = (),
        objects: Names = (),
        limit: int | None = None,
    ) -> Derived:
        """What some concepts share: the lowest one above them all.

        They are ids or earlier results. Each of `attributes` and `objects` adds its own concept.
        """
        check_count("limit", limit)
        return self._ask_about(
            lambda view, a, o: navigation.combine(view, True, concepts, a, o, limit),
            attributes,
            objects,
        )

    def meet(
        self,
        *concepts: str | Concept,
        attributes: Names = (),
        objects: Names = (),
        limit: int | None = None,
    ) -> Derived:
        """What some concepts, given as for `join`, make together: the highest below them all."""
        check_count("limit", limit)
        return self._ask_about(
            lambda view, a, o: navigation.combine(view, False, concepts, a, o, limit),
            attributes,
            objects,
        )

    def concepts(
        self,
        sort: Sort = "support",
        *,
        reverse: bool = False,
        attributes: Names = (),
        introducing: Introducing | None = None,
        min_support: int | str = 0,
        max_support: int | str | None = None,
        min_size: int = 0,
        max_size: int | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Listed]:
        """The lattice's concepts by `"support"`, `"size"` of the intent or `"stability"`.

        The largest come first, unless `reverse`. Ties go by falling support and then by id, so
        the pages of one revision fit together. Each concept listed has all of `attributes`.
        `introducing` keeps the own concepts of `"objects"`, of `"attributes"` or of `"any"`,
        which is the AOC-poset. A support is a count, or a percentage such as `"5%"`.
        """

        def page(view: View, wanted: list[str], _: list[str]) -> list[Listed]:
            least = support_count(min_support, view.info.objects)
            most = None if max_support is None else support_count(max_support, view.info.objects)
            bounds = least, most, min_size, max_size, offset, limit
            return view.concepts(Selection(sort, reverse, wanted, introducing, *bounds))

        return self._ask_about(page, attributes)

    def stability(self, *, limit: int | None = None, **filters: Any) -> list[Listed]:
        """The concepts that are most robust to noise: `concepts` by falling Δ."""
        return self.concepts("stability", limit=limit, **filters)

    def search(self, text: str, limit: int | None = 20) -> list[Match]:
        """The attributes and objects whose names contain `text`, in upper or lower case.

        Equal names come first, then those that start with it; among each, attributes first.
        """
        check_count("limit", limit)
        return self._ask(lambda view: view.search(normalize("NFC", str(text)), limit))

    def similar(self, name: str, *, limit: int | None = 10) -> list[Similar]:
        """The objects most like this one, as `Context.similar` finds them."""
        check_count("limit", limit)
        return self._ask_about(lambda view, _, names: view.similar(names[0], limit), (), [name])

    def implies(self, premise: Names, conclusion: Names, *, limit: int | None = None) -> Verdict:
        """Whether the premise implies the conclusion in the whole context, with counterexamples."""
        check_count("limit", limit)
        wanted = name_list(conclusion)

        def given(names: list[str], _: list[str]) -> Verdict:
            return self._ask_about(lambda view, then, _: view.implies(names, then, limit), wanted)

        return self._spelt(given, premise)

    def rules(
        self,
        *,
        min_support: int | str | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        limit: int | None = None,
    ) -> list[Rule]:
        """The Luxenburger basis: a rule for each cover link, by falling confidence and support.

        `min_support` is by default one object, or an iceberg's threshold. Asking an iceberg for
        less raises BelowThresholdError.
        """
        check_count("limit", limit)
        if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
            raise InputError(f"The confidence must be from 0 to 1, not {min_confidence!r}.")

        def basis(view: View) -> list[Rule]:
            info = view.info
            least = info.min_support if min_support is None else min_support
            least = max(support_count(least, info.objects), 1)
            if least < info.min_support:
                raise BelowThresholdError(
                    f"Rules of fewer than {counted(info.min_support, 'object')} lie below this "
                    "iceberg's threshold. Ask for that support or more, or load it with less."
                )
            return view.rules(least, float(min_confidence), limit)

        return self._ask(basis)

    def implications(
        self, *, min_support: int | str | None = None, **options: Any
    ) -> "list[Implication]":
        """The Duquenne-Guigues basis, with the options of `Context.implications`.

        On an iceberg `min_support` is by default the threshold, since the search meets every
        concept with that support. Any other value is answered exactly, from the context.
        """
        blueprint = self.blueprint
        if min_support is None:
            min_support = blueprint.min_support
            if min_support:
                log.warning(
                    "This is the part of the basis with at least %s, the iceberg's threshold. "
                    "A minimum support of 0 gives all of it.",
                    counted(min_support, "object"),
                )
        options = {"progress": self._progress, "max_concepts": blueprint.max_concepts} | options
        return blueprint.context.implications(min_support=min_support, **options)

    def cover(
        self, *, limit: int | None = None, coverage: float = 1.0, progress: Progress | None = None
    ) -> "Cover":
        """A few concepts that cover the crosses of the whole context: `Context.cover`."""
        context = self.blueprint.context
        return context.cover(limit=limit, coverage=coverage, progress=progress or self._progress)

    def redundant(self, *, progress: Progress | None = None) -> "Redundancy":
        """The duplicate and reducible rows and columns: `Context.redundant`."""
        return self.blueprint.context.redundant(progress=progress or self._progress)
