"""Results that convert to a pandas frame, and show as a table in a notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, SupportsIndex, TypeVar, overload

from fcagraph.core.extras import require
from fcagraph.core.text import counted, printable, some_names

Row = TypeVar("Row")

_ROWS_SHOWN, _NAMES_SHOWN = 50, 12


class Results(list[Row]):
    """A list of results of one kind, such as rules. Each of their fields is a column."""

    def __init__(self, rows: Iterable[Row] = (), kind: type[Row] | None = None) -> None:
        """`kind` is the rows' dataclass, which gives even an empty list its columns."""
        super().__init__(rows)
        self._kind = kind

    @overload
    def __getitem__(self, at: SupportsIndex) -> Row: ...

    @overload
    def __getitem__(self, at: slice) -> "Results[Row]": ...

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return Results(found, self._kind) if isinstance(at, slice) else found

    def to_pandas(self) -> Any:
        """A frame with a row for each result. It needs the `pandas` extra."""
        columns = self._columns()
        rows = [_cells(row, columns) for row in self]
        return require("pandas", "pandas").DataFrame(rows, columns=columns)

    def _repr_html_(self) -> str:
        columns, shown = self._columns(), self[:_ROWS_SHOWN]
        head = "".join(f"<th>{_html(name)}</th>" for name in columns)
        rows = ("".join(f"<td>{_html(it)}</td>" for it in _cells(row, columns)) for row in shown)
        body = "".join(f"<tr>{cells}</tr>" for cells in rows)
        cut = f"The first {len(shown)} of " if len(shown) < len(self) else ""
        return (
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{cut}{counted(len(self), 'row')}</p>"
        )

    def _columns(self) -> list[str]:
        kind: Any = self._kind
        if kind is not None:
            return [field.name for field in fields(kind) if field.repr]
        first: Any = self[0] if self else {}
        return list(first)


class Tabular:
    """A result that is mainly one list, such as a cover's factors, and converts as that does."""

    __slots__ = ()

    def _rows(self) -> Results[Any]:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """A frame with a row for each entry. It needs the `pandas` extra."""
        return self._rows().to_pandas()

    def _repr_html_(self) -> str:
        return self._rows()._repr_html_()


def _cells(row: Any, columns: list[str]) -> list[Any]:
    return [row[name] if isinstance(row, Mapping) else getattr(row, name) for name in columns]


def _html(value: Any) -> str:
    from html import escape  # Only a notebook needs it, and every command would pay to import it.

    if isinstance(value, list | tuple):
        text = some_names(list(map(str, value)), _NAMES_SHOWN)
    else:
        text = "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return escape(printable(text))
