"""An Answer's rows as a CSV file that a spreadsheet opens rightly, and in which no cell is a formula."""

import csv
import io
import re

from bot.views.table import printable, time_in
from orchestration.answer import Answer
from orchestration.report.phrases import cut

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters in one
# Where the decimal mark is a comma, a spreadsheet splits lines at semicolons, so a cell can start after one too.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def as_csv(answer: Answer) -> bytes:
    """The byte-order mark is what tells Excel that the file is UTF-8."""
    keys = list(dict.fromkeys(key for row in answer.rows for key in row))
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(title for key in keys for title in (["time", "utc_offset"] if key == "time" else [_inert(key)]))
    writer.writerows([cell for key in keys for cell in _cells(key, row.get(key))] for row in answer.rows)
    return file.getvalue().encode("utf-8-sig")


def _cells(key: str, value: str | float | None) -> list[str | float | None]:
    """A spreadsheet reads a time only without its offset, which tells apart the hour that the clocks repeat."""
    if time := time_in(key, value):
        return [f"{time:%Y-%m-%d %H:%M:%S}", time.tzname()]
    cell = _inert(value) if isinstance(value, str) else value
    return [cell, None] if key == "time" else [cell]


def _inert(text: str) -> str:
    return cut(_FORMULA_START.sub("'", printable(text)), _LONGEST_CELL)
