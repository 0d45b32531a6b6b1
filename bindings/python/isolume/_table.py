"""Rows that print as a table in a terminal and in a notebook."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ._extras import require

if TYPE_CHECKING:
    import pandas


def _cell(value: Any) -> str:
    if isinstance(value, tuple):
        return "  ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return "" if value is None else str(value)


class Table:
    """A report whose `rows` are named tuples."""

    rows: Sequence[Any]
    _bar_column: ClassVar[str] = ""  # a notebook draws this column as bars

    def _caption(self) -> str:
        raise NotImplementedError

    def _cells(self, row: Any) -> list[str]:
        return [_cell(value) for value in row]

    def to_dataframe(self) -> "pandas.DataFrame":
        """The rows as a pandas DataFrame, indexed by the first column."""
        return require("pandas").DataFrame(self.rows).set_index(self.rows[0]._fields[0])

    def __repr__(self) -> str:
        lines = [list(self.rows[0]._fields), *map(self._cells, self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self._caption(), *padded])

    def _bar(self, row: Any) -> str:
        if not self._bar_column:
            return ""
        longest = max(getattr(each, self._bar_column) for each in self.rows)
        share = getattr(row, self._bar_column) / longest if longest else 0
        return f'<td><div style="background:#3b7dd8;height:1em;width:{20 * share:.2f}em"></div></td>'

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str], end: str = "") -> str:
            style = 'style="text-align:left;white-space:pre"'
            return f"<tr>{''.join(f'<{tag} {style}>{html.escape(cell)}</{tag}>' for cell in cells)}{end}</tr>"

        body = "".join(line("td", self._cells(row), self._bar(row)) for row in self.rows)
        caption = f"<caption>{html.escape(self._caption())}</caption>"
        return f"<table>{caption}{line('th', self.rows[0]._fields)}{body}</table>"
