"""Conceptual scaling: choose a scale for a column, and turn its values into attributes.

A scale is a dictionary of JSON values. It is stored with the lattice and applied to new rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fcagraph.core.names import clean
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column
from fcagraph.formats.limits import MAX_CELLS, check_limit, check_names_size
from fcagraph.formats.options import Options, column_setting
from fcagraph.formats.ordered import (
    Notation,
    Scale,
    new_scale,
    order_type,
    ordered_attributes,
    sort_keys,
)
from fcagraph.formats.record import quoted
from fcagraph.scaling.values import (
    FALSE,
    MARKS,
    TRUE,
    UNKNOWN,
    are_marks,
    decimal_marks,
    fold,
    is_number,
    number_label,
    plain_number,
)

RANKED = ("ordinal", "interordinal")
ORDERED = (*RANKED, "bins")
KINDS = ("nominal", "boolean", *ORDERED)
# Past this many distinct values, numbers and dates become quartiles.
MANY_VALUES = 20


def scale_settings(options: Options, names: Sequence[str]) -> dict[str, str]:
    """`--scale`, by column or `*`."""
    settings = {}
    for entry in options.scale:
        column, setting = column_setting(entry, names)
        kind, colon, argument = setting.strip().partition(":")
        kind = "bins" if kind.lower() == "quartiles" else kind.lower()
        if kind not in KINDS or (colon and kind not in ORDERED):
            raise InputError(
                f"--scale takes COLUMN=KIND, not {quoted(entry)}. The kinds are {', '.join(KINDS)}."
            )
        settings[column] = kind + colon + argument
    return settings


def split_settings(options: Options, columns: dict[str, Column]) -> dict[str, str]:
    """`--split`, as the separator of each column that it applies to."""
    settings = {}
    for entry in options.split:
        bare = entry != "*" and not any(map(str.isalnum, entry)) and not entry.startswith("*=")
        name, separator = ("*", entry) if bare else column_setting(entry, list(columns))
        for column in columns.values() if name == "*" else [columns[name]]:
            marks = [separator] if separator else [";", "|", ","]
            found = [mark for mark in marks if any(mark in value for value in column.values)]
            if found or name != "*":
                settings[column.name] = (found or marks)[0]
    return settings


def split_cell(value: str, separator: str | None) -> list[str]:
    parts = map(clean, value.split(separator)) if separator else [value]
    return [part for part in parts if part]


def part_counts(column: Column, separator: str) -> NDArray[np.float64]:
    """The parts of each row's cell, without splitting it. As floats, products cannot overflow."""
    return np.array([value.count(separator) + 1 for value in column.values], float)[column.codes]


def list_separator(column: Column) -> str | None:
    """The separator, if the cells look like lists: parts of one cell recur in others."""
    values = [value[:1000] for value in column.values[:200]]
    for mark in ";|,":
        lists = [value for value in values if mark in value and not is_number(value, True)]
        if not lists or 5 * len(lists) < len(values):
            continue
        places = {(part, n) for value in values for n, part in enumerate(split_cell(value, mark))}
        # Commas also stand in names and addresses, whose parts keep their places.
        if mark != "," or len({part for part, _ in places}) < 0.8 * len(places):
            return mark
    return None


@dataclass
class Scaler:
    """Scales the columns of one table. `guesses` gathers column names by what was guessed."""

    options: Options
    notation: Notation
    guesses: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.names = self.characters = 0
        spellings = self.options.setting("missing")
        self.custom = spellings is not None
        self.missing = {"", *(clean(spelling).lower() for spelling in spellings or ())}
        self.unknown = self.missing if self.custom else self.missing | UNKNOWN

    def _note(self, guess: str, column: Column) -> None:
        self.guesses.setdefault(guess, []).append(column.name)

    def _known(self, column: Column, words: bool) -> list[str]:
        """The column's values that are not missing."""
        missing = self.missing if words else self.unknown
        return [value for value in column.values if value.lower() not in missing]

    def choose(self, column: Column, setting: str | None, for_all: str | None) -> Scale | None:
        """The scale that was asked for, or the default. None leaves the column out."""
        values = self._known(column, words=False)
        marks = are_marks(values) and (bool(values) or not self._known(column, words=True))
        if column.levels and (kind := setting or for_all) in RANKED:
            return self._ranked(column, kind)
        if for_all and not setting and self._suits(for_all, values, marks):
            setting = for_all
        if setting == "nominal":
            return self._nominal(column, values, marks)
        if setting == "boolean":
            return self._boolean(values)
        if setting:
            words = self._known(column, words=True)
            named = {level.strip().lower() for level in setting.partition(":")[2].split(",")}
            values = [v for v in words if v.lower() in named or v.lower() not in self.unknown]
            return new_scale(column, values, setting, self.notation)
        if column.levels:
            return self._ranked(column, "ordinal")
        return self._default(column, values, marks)

    def _ranked(self, column: Column, kind: str) -> Scale:
        """The scale in the order that the column brings."""
        levels = [level for level in column.levels if level.lower() not in self.missing]
        return {"kind": kind, "type": "word", "edges": levels}

    def _suits(self, setting: str, values: list[str], marks: bool) -> bool:
        """`*` passes over the columns that its scale cannot apply to."""
        if setting in ("nominal", "boolean"):
            return marks or setting == "nominal"
        if marks or not values:
            return False
        levels = [level.strip() for level in setting.partition(":")[2].split(",") if level.strip()]
        kind = order_type(values, self.options)
        if not levels or (kind and setting.removeprefix("bins:").isdecimal()):
            return kind is not None
        if kind:
            return kind == order_type(levels, self.options)
        return {value.casefold() for value in values} <= {level.casefold() for level in levels}

    def _default(self, column: Column, values: list[str], marks: bool) -> Scale | None:
        if marks:
            scale = self._boolean(values)
            if scale["blank"] == "missing" and len(values) < len(column.values):
                self._note("two", column)
                return self._nominal(column, values, marks)
            return scale
        if len(values) > MANY_VALUES:
            sample = values[:: max(1, len(values) // 200)]
            # A code with a leading zero shows that the column's other digits are codes too.
            codes = any(value[0] == "0" != value and value.isdecimal() for value in values)
            numbers = sum(is_number(value, True) for value in sample) >= 0.9 * len(sample)
            if not codes and (numbers or order_type(sample, self.options)):
                self._note("quartiles", column)
                return new_scale(column, values, "bins", self.notation)
        if list_separator(column):
            self._note("lists", column)
        if len(values) > MANY_VALUES:
            filled = sum(n for v, n in zip(column.values, column.counts(), strict=True) if v)
            if 2 * len(values) > filled:
                self._note("unique", column)
                return None
        return self._nominal(column, values, marks)

    def _boolean(self, values: list[str]) -> Scale:
        # Where nobody wrote "no", a blank cell says it.
        says_no = any(fold(value) in FALSE - {".", "-"} for value in values)
        return {"kind": "boolean", "blank": "missing" if says_no else "false"}

    def _nominal(self, column: Column, values: list[str], marks: bool) -> Scale:
        if marks and values:
            # The shortest spelling, so that the order of the rows does not matter.
            spellings = sorted(set(map(fold, values)), key=lambda v: (len(v), v))
            yes, no = (next((v for v in spellings if v in side), None) for side in (TRUE, FALSE))
            return {"kind": "nominal", "type": "mark", "yes": yes, "no": no}
        if values and (labels := self._number_labels(values, {})):
            # 1.1 and 1.10 in one column are versions or sections, and must stay apart.
            fractions = [label for label in labels.values() if "." in label]
            if len(set(fractions)) == len(fractions):
                return {"kind": "nominal", "type": "number"}
        if not self.custom and any(v.lower() in UNKNOWN - {"none"} for v in column.values):
            self._note("unknown", column)
        if len({value.casefold() for value in values}) < len(values):
            self._note("case", column)
        return {"kind": "nominal", "type": "word"}

    def _number_labels(self, values: list[str], scale: Scale) -> dict[str, str]:
        marks = decimal_marks(values)
        decimal = marks and self.notation.decimal(marks, values, scale)
        if not decimal or decimal not in marks:
            return {}
        return {value: number_label(plain_number(value, decimal) or "") for value in values}

    def apply(self, column: Column, scale: Scale) -> tuple[list[str], list[Sequence[int]]]:
        """The column's attributes, and those of each of its values."""
        column.require_known()
        if scale["kind"] == "boolean":
            return self._apply_boolean(column, scale)
        values = self._known(column, words=scale["type"] == "word")
        lists: Sequence[Sequence[int]]
        if scale["kind"] in ORDERED:
            if scale["type"] == "word":
                levels = {level.lower() for level in scale["edges"]}
                values = [v for v in values if v.lower() in levels or v.lower() not in self.unknown]
            keys = sort_keys(column, values, scale, self.notation)
            self._count_names(column, scale["edges"], 1 + (scale["kind"] == "interordinal"))
            names, lists = ordered_attributes(column.name, scale, keys)
        else:
            if separator := scale.get("split"):
                check_limit(int(part_counts(column, separator).sum()), MAX_CELLS, "crosses")
            labels = self._labels(values, scale)
            order: Any = _number_first if scale["type"] == "number" else None
            distinct = sorted({label for some in labels for label in some}, key=order)
            self._count_names(column, distinct)
            numbers = {label: number for number, label in enumerate(distinct)}
            names = [f"{column.name}={label}" for label in distinct]
            lists = [[numbers[label] for label in some] for some in labels]
        by_value = dict(zip(values, lists, strict=True))
        return names, [by_value.get(value, ()) for value in column.values]

    def _count_names(self, column: Column, labels: Sequence[Any], times: int = 1) -> None:
        """Each of a column's attributes repeats its name, so their size is checked first."""
        self.names += times * len(labels)
        self.characters += times * (
            len(column.name) * len(labels) + sum(map(len, map(str, labels)))
        )
        check_names_size(self.names, self.characters)

    def _labels(self, values: list[str], scale: Scale) -> list[list[str]]:
        if separator := scale.get("split"):
            parts = (split_cell(value, separator) for value in values)
            return [[part for part in some if part.lower() not in self.missing] for some in parts]
        labels: dict[str, str] = {}
        if scale["type"] == "number":
            labels = self._number_labels([value for value in values if is_number(value)], scale)
        elif scale["type"] == "mark":
            for value in values:
                if (folded := fold(value)) in MARKS:
                    side = "yes" if folded in TRUE else "no"
                    labels[value] = scale[side] = scale.get(side) or folded
        return [[labels.get(value, value)] for value in values]

    def _apply_boolean(self, column: Column, scale: Scale) -> tuple[list[str], list[Sequence[int]]]:
        negate = self.options.setting("negate")
        no = (1,) if negate else ()
        lists: list[Sequence[int]] = []
        for value in column.values:
            folded = fold(value)
            if value.lower() in self.unknown:
                lists.append(no if not value and scale.get("blank") == "false" else ())
            elif folded in MARKS:
                lists.append((0,) if folded in TRUE else no)
            else:
                raise column.fault(
                    value,
                    f"Column {quoted(column.name)} is read as true or false, but holds "
                    f"{quoted(value)}. Mend it, name it with --missing, or use --drop or --scale.",
                )
        return [column.name, f"not {column.name}"][: 1 + bool(negate)], lists


def _number_first(label: str) -> tuple[float, str]:
    plain = plain_number(label, ".")
    return float(plain) if plain else float("inf"), label
