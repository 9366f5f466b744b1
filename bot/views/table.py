"""An Answer's rows as aligned text."""

import unicodedata
from datetime import datetime

from orchestration.answer import Answer

_LONGEST_CELL = 110


def printable(text: str) -> str:
    """Log text must not move a cursor, recolour a terminal or reorder a line."""
    return "".join(
        " " if char.isspace() else "\ufffd" if unicodedata.category(char)[0] == "C" else char for char in text
    )


def table_lines(answer: Answer) -> list[str]:
    if not answer.rows_shown:
        return []
    grid = [list(answer.columns.values())]
    grid += [
        [_cell(key, row.get(key), title) for key, title in answer.columns.items()]
        for row in answer.rows[: answer.rows_shown]
    ]
    keys = list(answer.columns)
    query = answer.interpretation
    if query and query.subject and "time" not in keys and answer.rows_shown > 1:  # so that "#2" has a meaning
        keys, grid = ["count", *keys], [[str(number or "#"), *cells] for number, cells in enumerate(grid)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    aligners = [str.rjust if key == "count" else str.ljust for key in keys]
    return [
        "  ".join(align(cell, width) for align, cell, width in zip(aligners, cells, widths, strict=True)).rstrip()
        for cells in grid
    ]


def _cell(key: str, value: str | int | None, title: str) -> str:
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    if key == "time":
        return datetime.fromisoformat(value).strftime(
            {"day": "%a %b %d", "hour": "%a %b %d %H:%M"}.get(title, "%b %d %H:%M:%S")
        )
    return printable(value if len(value) <= _LONGEST_CELL else value[: _LONGEST_CELL - 1] + "…")
