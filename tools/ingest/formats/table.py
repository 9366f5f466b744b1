"""CSV exports, such as Kibana's, in which one column holds the log line."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from config.errors import UserError
from tools.ingest.files import MAX_LINE_LENGTH
from tools.ingest.formats.text import read_line
from tools.ingest.record import LONGEST_FIELD, Record
from tools.ingest.timestamps import TimeReader

_TEXT_COLUMNS = ("log", "_raw", "message")
_TIME_COLUMNS = ("date", "@timestamp", "timestamp", "_time", "time")

csv.field_size_limit(MAX_LINE_LENGTH)


def _column_name(cell: str) -> str:
    """`_source.pod_name` and `Source Pod Name` are one column."""
    return re.sub(r"^_?source[._ ]+", "", cell.strip().lower()).replace(" ", "_")


@dataclass(frozen=True)
class Header:
    delimiter: str
    columns: list[str]

    @classmethod
    def of(cls, line: str) -> Self | None:
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = cls(delimiter, [_column_name(cell) for cell in cells])
            if len(cells) > 1 and header.find(_TEXT_COLUMNS) and all(len(cell) < 80 for cell in cells):
                return header
        return None

    def find(self, names: Iterable[str]) -> str | None:
        return next((name for name in names if name in self.columns), None)


def read_table(header: Header, lines: Iterable[str], first_line: int, times: TimeReader) -> Iterator[Record]:
    text_column, time_column = header.find(_TEXT_COLUMNS) or "", header.find(_TIME_COLUMNS) or ""
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    position = first_line
    try:
        for cells in rows:
            row = {column: cell.strip() for column, cell in zip(header.columns, cells, strict=False) if cell.strip()}
            text = row.pop(text_column, "")
            if text and _column_name(text[:80]) != text_column:  # joined exports repeat the header
                yield _record(text, row, time_column, times, position)
            elif row and not text:
                text = header.delimiter.join(cells)
                yield Record(raw=text, message=text, parsed=False, position=position)
            position = first_line + rows.line_num
    except csv.Error:
        raise UserError(
            f"The cell that starts on line {position} never ends. Close its quote, or export again."
        ) from None


def _record(text: str, row: dict[str, str], time_column: str, times: TimeReader, position: int) -> Record:
    record = read_line(text, times)
    record.position = position
    cells = {column: cell for column, cell in row.items() if len(cell) <= LONGEST_FIELD and not column.startswith("_")}
    record.fields = cells | record.fields
    if record.time:  # the line's own time is better: it has a zone, and the export's is the viewer's
        record.context = next((cell.lower() for column, cell in cells.items() if column.endswith("pod_name")), "")
    else:
        record.time = times.read(row.get(time_column, ""))
        record.parsed |= record.time is not None
        record.context = " ".join([row.get(time_column, ""), *(cells[column] for column in sorted(cells))])
    return record
