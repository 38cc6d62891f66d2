"""Find a concept and its neighbours, given attributes, objects or ids."""

from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse
from typing import Any

from fcagraph.context.settings import support_count
from fcagraph.core.limits import check_share
from fcagraph.core.text import counted
from fcagraph.errors import BelowThresholdError, InputError
from fcagraph.lattice.concepts import Concept
from fcagraph.queries.findings import Derived, Found, Listed, NearMiss, Neighbour, Rule
from fcagraph.queries.view import Members, Place, Selection, Surroundings, View


def find(view: View, attributes: list[str], objects: list[str], limit: int | None) -> Found:
    place = view.find(attributes, objects)
    around = None if place.support is None else view.concept(place.id, limit)

    def nearest() -> list[NearMiss]:
        asked = sorted({*attributes, *(view.find([], objects).intent if objects else ())})
        return view.nearest(asked, limit) if attributes else []

    members = view.extent(place.intent, limit)
    return _found(view, place, around, members, () if members.support else nearest())


def concept(view: View, id: str, limit: int | None) -> Found:
    around = view.concept(id, limit)
    place = Place(id, around.intent, around.support)
    return _found(view, place, around, view.extent(place.intent, limit), ())


def combine(
    view: View,
    attributes: list[str],
    objects: list[str],
    concepts: Sequence[str | Concept],
    upwards: bool,
    limit: int | None,
) -> Derived:
    """The join, or else the meet, of concepts and of the own concepts of some names."""
    if not (concepts or attributes or objects):
        raise InputError("Give the concepts to combine: their ids, or attributes or objects.")
    hidden = [it for it in concepts if isinstance(it, Derived) and it.below_threshold]
    ids = [id_of(it) for it in concepts if it not in hidden]
    places = [(view.join if upwards else view.meet)(ids)] if ids else []
    places += (view.find(list(it.intent), []) for it in hidden)
    places += (view.find([name], []) for name in attributes)
    places += (view.find([], [name]) for name in objects)
    place = places[0]
    if len(places) > 1:
        names = set(chain.from_iterable(it.intent for it in places))
        shared = names.intersection(*(it.intent for it in places))
        place = view.find(sorted(shared if upwards else names), [])
    support, extent = (0, ()) if place.support == 0 else view.extent(place.intent, limit)[:2]
    below = place.support is None
    return Derived(place.id, tuple(place.intent), support, tuple(extent), below, view.info.revision)


def rules(
    view: View, min_support: int | str | None, min_confidence: float, limit: int | None
) -> list[Rule]:
    check_share("confidence", min_confidence)
    threshold = view.info.min_support
    least = support_count(threshold if min_support is None else min_support, view.info.objects)
    if (least := max(least, 1)) < threshold:
        raise BelowThresholdError(
            f"Rules of fewer than {counted(threshold, 'object')} lie below this iceberg's "
            "threshold. Ask for that support or more, or load it with less."
        )
    return view.rules(least, float(min_confidence), limit)


def concepts(
    view: View,
    attributes: list[str],
    min_support: int | str,
    max_support: int | str | None,
    **others: Any,
) -> list[Listed]:
    """A page of concepts. Either bound on the support may be a percentage."""
    least = support_count(min_support, view.info.objects)
    most = None if max_support is None else support_count(max_support, view.info.objects)
    return view.concepts(
        Selection(attributes=attributes, min_support=least, max_support=most, **others)
    )


def id_of(concept: str | Concept) -> str:
    return concept.id if isinstance(concept, Concept) else str(concept)


def _found(
    view: View,
    place: Place,
    around: Surroundings | None,
    members: Members,
    nearest: Iterable[NearMiss],
) -> Found:
    intent = tuple(place.intent)

    def beyond(larger: Sequence[str], smaller: Sequence[str]) -> tuple[str, ...]:
        return tuple(filterfalse(set(smaller).__contains__, larger))

    *_, upper_count, lower_count, upper, lower = around or Surroundings(intent, 0, 0, 0, (), ())
    return Found(
        id=place.id,
        intent=intent,
        support=members.support,
        extent=tuple(members.extent),
        below_threshold=around is None,
        revision=view.info.revision,
        upper=tuple(Neighbour(id, tuple(it), n, beyond(intent, it)) for id, it, n in upper),
        lower=tuple(Neighbour(id, tuple(it), n, beyond(it, intent)) for id, it, n in lower),
        upper_count=upper_count,
        lower_count=lower_count,
        own_objects=tuple(members.own_objects),
        own_object_count=members.own_object_count,
        own_attributes=tuple(members.own_attributes),
        nearest=tuple(nearest),
        min_support=view.info.min_support,
    )
