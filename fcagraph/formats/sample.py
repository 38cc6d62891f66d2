"""Measures of a grid's first row and of a sample of the others, for the clues to consult."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from fcagraph.formats.grid import Grid
from fcagraph.formats.outline import are_words, has_marks, numbered_run, usual_width
from fcagraph.scaling.choice import list_separator
from fcagraph.scaling.values import (
    ABSENT,
    MARKS,
    UNKNOWN,
    are_marks,
    fold,
    is_moment,
    is_number,
    split_cell,
)


@lru_cache(4096)
def form(cell: str) -> str:
    """What kind of thing a cell is. Plain words have no form, and u1 has the same as u27."""
    if is_number(cell, True) or cell.isdecimal():
        return "number"
    if is_moment(cell):
        return "moment"
    if cell and fold(cell) in MARKS:
        return "y or n" if cell.lower() in "yn" else "mark"
    if re.fullmatch(r"[^@ ]+@[^@ ]+\.\w+", cell):
        return "address"
    return re.sub(r"\d+", "0", cell) if re.search(r"\d", cell) else ""


def common_form(cells: Iterable[str]) -> str:
    """The form that nearly all of these cells have, if there is one."""
    forms = Counter[str]()
    for cell, count in Counter(cells).items():
        if cell and cell.lower() not in UNKNOWN:
            forms[form(cell[:100])] += count
    return next((it for it, count in forms.items() if count >= 0.9 * forms.total()), "")


def _share(flags: Iterable[object]) -> float:
    found = list(map(bool, flags))
    return sum(found) / max(len(found), 1)


@dataclass
class Sample:
    """Measures of a first row, and of a sample of the rows under it."""

    first: list[str]
    body: Grid
    first_length: int = 0  # with its trailing blank cells

    @classmethod
    def of(cls, grid: Grid) -> "Sample":
        return cls(grid.texts(0), grid.part(1), int(grid.lengths[0]))

    @cached_property
    def picked(self) -> list[int]:
        """The first rows, and others from all over the file, since it may be sorted."""
        size = len(self.body)
        return sorted({*range(min(size, 30)), *range(0, size, size // 70 + 1)})

    @cached_property
    def rows(self) -> list[list[str]]:
        """The cells of those rows, without the NA that R pads them with."""
        values, stop = self.body.values, min(self.width, 200)
        rows = [[values[it] for it in self.body.codes(row)[:stop].tolist()] for row in self.picked]
        for row in rows:
            while len(row) > 1 and (not row[-1] or row[-1] in ABSENT):
                row.pop()
        return rows

    @cached_property
    def uses(self) -> dict[str, int]:
        """How often each cell of the first row occurs in the whole of the rest."""
        counts = np.bincount(self.body.cells, minlength=len(self.body.values))
        wanted = set(self.first)
        return {it: int(counts[n]) for n, it in enumerate(self.body.values) if it in wanted and it}

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    @cached_property
    def width(self) -> int:
        """The longest row, or the end of the numbered columns if others follow them."""
        widest = max(len(self.first), int(self.body.used.max(initial=0)))
        return self.series.stop if self.series else widest

    @cached_property
    def regular(self) -> float:
        """The share of the rows that have the usual number of separators."""
        return _share(self.body.lengths[self.picked] == usual_width(self.body))

    @cached_property
    def ragged(self) -> bool:
        return bool((self.body.lengths != self.first_length).any())

    @cached_property
    def full(self) -> float:
        """The share of the rows that are filled to the last column."""
        return _share(len(row) >= min(self.width, 200) for row in self.rows)

    @cached_property
    def tidy(self) -> float:
        """The share of the rows without a gap or a repeated value, which lists do not have."""
        start = int(self.counts_rows(0) or self.counts_items(0))
        return _share(all(row) and len(set(row[start:])) == len(row[start:]) for row in self.rows)

    @cached_property
    def padded(self) -> bool:
        """Whether rows are filled from the left and then stop. Unanswered questions leave gaps."""
        return self.full < 1 and _share(map(all, self.rows)) > 0.95

    @cached_property
    def wanders(self) -> bool:
        """Whether values move between columns, as the items of baskets do."""
        rows = [self.first[:200], *self.rows]
        if self.item_form != "number":
            # Numbers beside words are ids or measures, which may coincide.
            rows = [[cell if not cell.isdecimal() else "" for cell in row] for row in rows]
        uses = Counter(cell for row in rows for cell in row if cell)
        places = Counter(cell for _, cell in {it for row in rows for it in enumerate(row)} if cell)
        moved = sum(count > 1 for count in places.values())
        return moved > 0 and 3 * moved >= sum(count > 1 for count in uses.values())

    @cached_property
    def like_lists(self) -> bool:
        return self.tidy > 0.9 and self.wanders

    @cached_property
    def like_lists_of_words(self) -> bool:
        return self.like_lists and self.item_form != "number"

    @cached_property
    def marked(self) -> bool:
        """Whether the cells are marks. FIMI may have the items 0 and 1, but never one twice."""
        items = self.body.spaced and self.regular < 1 and self.tidy == 1
        return has_marks(self.body.part(0, 500)) and not items

    @cached_property
    def item_form(self) -> str:
        return common_form(row[-1] for row in self.rows if len(row) > 1)

    @cached_property
    def measured(self) -> bool:
        """Whether many cells are fractions or negative, and so not the numbers of items."""
        cells = [cell.removesuffix(".0") for row in self.rows[:30] for cell in row[:30]]
        return _share(form(cell) == "number" and not cell.isdecimal() for cell in cells) > 0.2

    @cached_property
    def ascending(self) -> bool:
        rows = [self.first, *self.rows]
        numbers = all(cell.isdecimal() for row in rows for cell in row)
        return numbers and all((len(a), a) < (len(b), b) for row in rows for a, b in pairwise(row))

    @cached_property
    def headed(self) -> bool:
        """Whether the first row is words that hardly recur, and covers the usual row."""
        wide = max(self.first_length, 2) >= usual_width(self.body) - (self.regular == 1)
        names = list(filter(None, self.first[:200]))
        own = _share(map(self.uses.get, names)) < 0.3
        return wide and own and are_words(names) and not self.starts_alike

    @cached_property
    def staggered(self) -> bool:
        """Whether a few rows of words end at many places, though too few to see items wander."""
        varied = len({len(row) for row in (self.first, *self.rows)}) > 2 and self.full < 0.6
        few = len(self.body) < 20 and varied and self.tidy == 1
        return few and are_words([cell for row in self.rows for cell in row])

    @cached_property
    def often_single(self) -> bool:
        """Whether rows of words are padded to one width, and over a third hold just one."""
        single = _share(len(row) == 1 for row in self.rows) > 0.35 and self.width > 1
        words = are_words([cell for row in self.rows for cell in row])
        return single and words and self.tidy == 1 and not self.ragged and not self.marked

    @property
    def fits_rows(self) -> bool:
        """Whether most rows are as long as the first, or one longer, or many stop short of it."""
        lengths = self.body.lengths[self.picked] - self.first_length
        alike = _share(lengths == 0) >= (0.75 if self.wanders else 0.6)
        early = len(self.body) > 12 and lengths.max() <= 0 and not self.wanders
        return bool((alike and not self.staggered) or (lengths == 1).all() or early)

    @property
    def starts_with_names(self) -> bool:
        """Whether the first column is neither marks nor often blank."""
        cells = self.column(0)
        return len(cells) + 1 >= 0.9 * len(self.rows) and not (
            cells and are_marks(cells + self.first)
        )

    @property
    def is_plainly_table(self) -> bool:
        """Whether a header stands over marks, or over many rows whose values keep their columns."""
        even = len(self.body) > 0 and self.width > 1 and not self.ragged and self.headed
        return even and (has_marks(self.body) or (len(self.body) > 20 and not self.wanders))

    @cached_property
    def starts_alike(self) -> bool:
        return form(self.first[0]) == common_form(self.column(0)) != ""

    @cached_property
    def series(self) -> range | None:
        """The places of numbered columns, unless the first row may just be items that rise."""
        run = numbered_run(self.first)
        if not run or len(self.first) < self.body.used.max(initial=0):
            return None
        recurs = _share(self.uses.get(self.first[place]) for place in run) > 0.5
        if not self.first[run.start].isdecimal():
            return None if recurs else run
        # pandas pads the rows under its header 0, 1, 2, whose numbers may come again as items.
        padded = not self.ragged and (self.body.used < self.body.lengths).any()
        return None if self.body.spaced or (recurs and not padded) else run

    def counts_rows(self, place: int) -> bool:
        cells = self.column(place)[:30]
        if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
            return False
        return all(int(b) - int(a) == 1 for a, b in pairwise(cells))

    def counts_items(self, place: int) -> bool:
        rows = [row for row in self.rows if len(row) < 200]
        varied = len(rows) > 3 and len(set(map(len, rows))) > 1
        return varied and all(row[place : place + 1] == [str(len(row) - place - 1)] for row in rows)

    @cached_property
    def listed_in_one_cell(self) -> str | None:
        """The separator, if each row is one cell that holds a list, and the first is such a row."""
        cells = list(dict.fromkeys(self.column(0))) if self.width == 1 else []
        mark, sure = list_separator(cells)
        parts = {part for cell in cells for part in split_cell(cell, mark)}
        own = split_cell(self.first[0], mark)
        return mark if sure and (len(own) > 1 or parts.intersection(own)) else None

    @cached_property
    def votes(self) -> Counter[str]:
        """For each column, whether its first cell is like the others or stands out as a header."""
        votes, top = Counter[str](), self.body.part(0, 20_000 // self.width + 30)
        for place, cell in enumerate(self.first[:30]):
            cells, codes = self.column(place), top.column(place)
            kind, own = common_form(cells), form(cell[:100])
            uses = int((codes == top.values.index(cell)).sum()) if self.uses.get(cell) else 0
            # Where files were joined, the header comes again once in a while.
            again = len(top) > 20 and 0 < uses == self.repeats
            if not cell or cell.lower() in UNKNOWN:
                votes["data"] += 1
            elif (uses and not again) or (own and own == kind) or re.search(r"\w[;|]\w", cell):
                votes["data"] += 1 + (own == kind == "number")
            elif kind:
                votes["header"] += 2
            elif 0 < 2 * len(set(cells)) <= len(cells):
                votes["header"] += 1
        return votes

    @cached_property
    def repeats(self) -> int:
        """How often the whole first row comes again, if none of its cells does otherwise."""
        counts = {self.uses.get(cell, 0) for cell in self.first if cell}
        return counts.pop() if len(counts) == 1 < len(self.first) and are_words(self.first) else 0

    @cached_property
    def echoes(self) -> int:
        """In how many columns a cross is written as the first cell is, as some surveys do."""
        if len(set(self.first)) < len(self.first) or not are_words(self.first):
            return 0
        names = self.first[:30]
        columns = [[it for it in self.column(n) if it not in ABSENT] for n in range(len(names))]
        echoes = [it for name, it in zip(names, columns, strict=True) if set(it) <= {name}]
        sparse = 0 < sum(map(len, echoes)) < 0.8 * len(self.rows) * len(echoes)
        return len(echoes) * sparse

    @cached_property
    def steps_evenly(self) -> bool:
        """Whether the first row alone ends in numbers such as 2019, 2020 or 0, 1, 2."""

        def steps(row: Sequence[str]) -> bool:
            numbers = [int(it) for it in row[1:][-30:] if it.isdecimal() and len(it) < 9]
            gaps = {b - a for a, b in pairwise(numbers)}
            years = bool(numbers) and 1800 < min(numbers) <= max(numbers) < 2200
            whole = len(numbers) == len(row[1:][-30:]) and min(gaps, default=1) > 0
            counts = gaps == {1} and (len(numbers) > 2 or row[0] == "0")
            return whole and ((years and not is_number(row[0])) or counts)

        pandas = self.first == ["0", "1"] and common_form(self.column(1)) != "number"
        return pandas or (steps(self.first) and not any(map(steps, self.rows[:3])))
