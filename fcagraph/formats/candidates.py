"""Trying the readings of a file, and putting the question if more than one is left."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from fcagraph.context.cross_table import CrossTable
from fcagraph.core.text import counted
from fcagraph.core.wording import either, for_command_line, option
from fcagraph.errors import AmbiguousError, Candidate, InputError
from fcagraph.formats.clues import Choice
from fcagraph.formats.dataset import Dataset
from fcagraph.formats.guess import Guess
from fcagraph.formats.record import Record, Report


def choose(guesses: list[Guess], attempt: Callable[[Guess], Record]) -> tuple[Record, Report]:
    """The one reading that works. Those that give the same context count as one."""
    errors = [it.obstacle for it in guesses if it.obstacle]
    if len(guesses) == 1 and not errors:
        return attempt(guesses[0]), guesses[0].report
    found: list[tuple[Guess, Record, CrossTable]] = []
    for guess in guesses:
        try:
            context = Dataset.of(record := attempt(guess)).context
        except InputError as error:
            errors.append(error)
            continue
        if all(context != other for _, _, other in found):
            found.append((guess, record, context))
    if not found:
        raise errors[0]
    if len(found) == 1 and not errors:
        return found[0][1], found[0][0].report
    candidates = [_candidate(guess, context) for guess, _, context in found]
    lines = [
        f"\n{number}. {_spelt(it.keywords)}\n   {it.description}\n   {it.counts}"
        + "".join(f"\n   {row}" for row in it.preview)
        for number, it in enumerate(candidates, 1)
    ]
    again = either("Add the options", "Pass the keywords")
    message = f"It can be read in {len(found)} ways. {again} of the one that you mean."
    if len(found) == 1:
        message = f"{errors[0]} That stops one plausible reading, but another works."
    raise AmbiguousError(message + "".join(lines), candidates)


def _candidate(guess: Guess, context: CrossTable) -> Candidate:
    with for_command_line():
        words = shlex.split(_spelt(guess.choice))
    rows = (f"{name}: {', '.join(row[:30])}" for name, row in islice(context.rows(), 2))
    preview = tuple(row if len(row) <= 76 else f"{row[:73]}..." for row in rows)
    sizes = len(context.objects), len(context.attributes), context.incidences
    description = guess.report.description
    return Candidate(words, guess.choice, description[0].upper() + description[1:], *sizes, preview)


def _spelt(choice: Choice) -> str:
    return either(" ", ", ").join(option(name, value) for name, value in choice.items())


def tried_hints(attempt: Callable[[Choice], Record], lists: bool) -> str:
    """The shapes in which a table with uneven rows can be read after all."""
    hints = ""
    meanings = [("table", "absent cells are missing"), ("baskets", "each row is a list")]
    for shape, meaning in meanings[: 1 + lists]:
        with suppress(InputError):
            objects = counted(len(attempt({"as_": shape}).objects), "object")
            hints += f" With {option('as_', shape)}, {meaning}, which gives {objects}."
    return hints
