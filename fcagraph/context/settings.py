"""The choices that, with a context, determine a lattice."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral

from fcagraph.errors import InputError


@dataclass(frozen=True)
class Settings:
    """Settings as a user or a backup gives them. None leaves one open."""

    min_support: int | str | None = None
    max_concepts: int | None = None
    order: Iterable[str] | None = None

    def over(self, others: "Settings") -> "Settings":
        """These settings, with the open ones taken from the others."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        return Settings(**vars(others) | given)


def support_count(min_support: int | str, objects: int) -> int:
    """A count of objects, from a count or from a percentage such as `"60%"`, rounded up."""
    text = str(min_support).strip()
    if isinstance(min_support, str | Integral):
        if re.fullmatch(r"[0-9]{1,18}", text):
            return int(text)
        if match := re.fullmatch(r"([0-9]{1,3}(\.[0-9]{0,18})?|\.[0-9]{1,18}) ?%", text):
            share = Fraction(match[1]) / 100
            if share <= 1:
                return math.ceil(share * objects)
    raise InputError(
        "The minimum support is a count of objects, such as 50, or a percentage up to 100, "
        f"such as 2.5%, not {min_support!r}."
    )
