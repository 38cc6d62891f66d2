"""From a grid and the user's options to one recipe, or to several if a doubt is left."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from fcagraph.core.quoting import listed
from fcagraph.core.wording import option
from fcagraph.errors import InputError
from fcagraph.formats import column_clues, row_clues
from fcagraph.formats.clues import Choice, decide
from fcagraph.formats.column_clues import Columns
from fcagraph.formats.grid import Grid, Table
from fcagraph.formats.options import Options, find_column, many_columns
from fcagraph.formats.outline import basket_title_rows, cut, title_rows, trimmed
from fcagraph.formats.recipe import GRID_SHAPES, LISTS, Recipe
from fcagraph.formats.record import Report, at
from fcagraph.formats.sample import Sample
from fcagraph.formats.settle import notation_of, scale_settings, settle, split_settings
from fcagraph.scaling.choice import list_separator
from fcagraph.scaling.values import ABSENT


@dataclass
class Guess:
    """A recipe, the table that it cuts from the grid, and the options that settle on it."""

    recipe: Recipe
    table: Table
    report: Report
    choice: Choice
    obstacle: InputError | None = None  # what stopped another reading that was as plausible


class _DoubtError(Exception):
    def __init__(self, choices: Sequence[Choice]) -> None:
        self.choices = choices


def guess(
    source: Grid | Table, options: Options, report: Report, frame: bool = False
) -> list[Guess]:
    """The plausible readings, best first. With an earlier recipe to follow, no clue is consulted.

    Each doubtful choice is tried as if the user had made it, so its options are known to work.
    """
    own = deepcopy(report)
    try:
        if options.like.shape in GRID_SHAPES:
            table = _follow(source, options, own)
        else:
            table, options = _Guesser(options, options, own).table(source, frame)
        return [Guess(settle(table, options, own), table, own, {})]
    except _DoubtError as doubt:
        guesses, errors = [], []
        for choice in doubt.choices:
            try:
                found = guess(source, options.given(choice), report, frame)
            except InputError as error:
                errors.append(error)
            else:
                guesses += [replace(it, choice=_both(choice, it.choice)) for it in found]
        if not guesses:
            raise errors[0] from None
        guesses[0].obstacle = errors[0] if errors else guesses[0].obstacle
        return guesses


def _both(first: Choice, second: Choice) -> Choice:
    both = {name: value for name, value in (first | second).items() if value != []}
    settings = Options().given(first).given(second)
    return both | {
        it: list(getattr(settings, it)) for it in ("drop", "scale", "split") if it in both
    }


def _follow(source: Grid | Table, options: Options, report: Report) -> Table:
    if isinstance(source, Table):
        return source
    bare_lists = options.shape in LISTS and not (options.as_ or options.like.header)
    if bare_lists and source.used.any() and Sample.of(source.without_margin()).is_plainly_table:
        raise InputError(
            "It looks like a table, but the lattice was read from lists of items. Settle it with "
            f"{option('as_', 'table')} or {option('as_', options.shape)}."
        )
    return cut(source, options.draft, report)


@dataclass
class _Guesser:
    """Settles one question after another. `options` grows from `given` by each sure answer."""

    given: Options
    options: Options
    report: Report

    def take(self, choices: Sequence[Choice]) -> None:
        # If the user has asked for baskets, a cell in doubt is an item, as the last choice has it.
        if len(choices) > 1 and self.given.as_ not in LISTS:
            raise _DoubtError(choices)
        self.options = self.options.given(choices[-1])

    def table(self, source: Grid | Table, frame: bool) -> tuple[Table, Options]:
        given = self.given
        # These options are for columns alone, and so say that the rows are not lists.
        open_shape = not (given.as_ or given.scale or given.negate)
        if isinstance(source, Grid):
            table, first = self._cut(source, open_shape)
        else:
            table, first = source, source.names
            if open_shape and len(table.body) and first:
                self.take(decide(row_clues.NUMBERED_COLUMNS, Sample(first, table.body, len(first))))
        if self.options.as_ in LISTS:
            self._baskets(table, first)
        elif self.options.as_ != "pairs":
            self._columns(table, frame)
        if self.options.as_ == "pairs" and not given.split:
            names = many_columns(given.attribute, table.names) or table.names[1:2]
            found = {name: list_separator(table.columns[name].values) for name in names}
            self.take([{"split": {name: it.mark for name, it in found.items() if it.sure}}])
        return table, self.options

    def _cut(self, grid: Grid, open_shape: bool) -> tuple[Table, list[str]]:
        """Settle whether the rows are lists and whether they have a header, which is given too."""
        whole = trimmed(grid, Report())
        titled = self.given.skip is None and not self.given.header_rows
        start = title_rows(whole) if titled else 0
        # The short first rows of a few baskets are no titles.
        if start and ((top := Sample.of(whole)).staggered or top.often_single):
            start = 0
        sample = Sample.of(whole.part(start))
        if open_shape and (sample.width == 1 or not self.given.split):
            self.take(decide(row_clues.LISTS_OR_COLUMNS, sample))
        if lists := self.options.as_ in LISTS:
            sample = Sample.of(whole.part(basket_title_rows(whole) if titled else 0))
        if self.options.header is None:
            # An object that the user gave by a column's name shows that there is a header.
            named = not all(it.removeprefix("column ").isdecimal() for it in self.given.object)
            clues = row_clues.HEADER_OF_LISTS if lists else row_clues.HEADER_OF_COLUMNS
            self.take([{"header": True}] if named else decide(clues, sample))
            if not lists and not self.options.header:
                advice = f"If it names the columns, use {option('header', True)}."
                self.report.notice(f"The first row looks like data. {advice}")
        table = cut(grid, self.options.draft, self.report)
        if not len(table.body) and self.given.header is None:
            advice = f"If this row is data, use {option('header', False)}."
            raise at(int(whole.lines[0]), f"There is a header and no data. {advice}")
        return table, sample.first if self.options.header else []

    def _baskets(self, table: Table, header: list[str]) -> None:
        if not len(body := table.body.keep(table.body.used > 0)):
            return
        sample, last = Sample(header, body), body.cells[body.starts[:-1] + body.used - 1]
        padding = ABSENT.intersection(body.values[code] for code in np.unique(last).tolist())
        if padding and self.given.missing is None:
            self.take([{"missing": sorted(padding)}])
        if not self.options.split and sample.full == 1 and sample.width < 4:
            found = list_separator(list(dict.fromkeys(row[-1] for row in sample.rows)))
            self.take([{"split": [found.mark] * found.sure}])
        if self.given.id_column is None and not self.given.columns:
            self.take(row_clues.leading_columns(sample, table.names))

    def _columns(self, table: Table, frame: bool) -> None:
        given, names = self.given, table.names
        used = {*scale_settings(given, names), *many_columns(given.drop, names)}
        # A column of lists may be the attributes of pairs, so only a longer table sets it aside.
        used.update(split_settings(given, table.columns, every=False) if names[2:] else ())
        free = [column for name, column in table.columns.items() if name not in used]
        columns = Columns(table, free, notation_of(table, given.draft), frame)
        if not (given.as_ or given.scale or given.id_column or given.columns or given.negate):
            self.take(decide(column_clues.WHAT_A_ROW_IS, columns))
        if self.options.as_ == "pairs":
            if table.header and given.header is None:
                advice = f"If it is a pair, use {option('header', False)}."
                self.report.notice(f"The first row, {listed(names)}, is a header. {advice}")
            return
        if given.id_column is None and columns.names:
            self.take([{"id_column": columns.names.name}])
        if "*" not in used and given.as_ != "cross":
            wanted = set(many_columns(given.columns, names) or names)
            wanted -= {
                find_column(self.options.id_column or "", names),
                *split_settings(given, table.columns),
            }
            columns.others = [column for column in free if column.name in wanted]
            self.take(decide(column_clues.WHAT_A_COLUMN_IS, columns))
