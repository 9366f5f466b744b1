"""Choosing a reader from a file's first lines."""

from collections.abc import Iterator
from itertools import chain, islice

from tools.ingest.formats.table import Header, read_table
from tools.ingest.formats.text import read_line, read_text
from tools.ingest.record import Record
from tools.ingest.timestamps import TimeReader

_LINES_ABOVE_A_HEADER = 20


def read_records(lines: Iterator[str], times: TimeReader) -> Iterator[Record]:
    head = list(islice(lines, _LINES_ABOVE_A_HEADER))
    for number, line in enumerate(head, 1):
        if len(line) > 60 and read_line(line.strip(), times).parsed:  # a title may start with a time, but is short
            break
        if header := Header.of(line):
            return read_table(header, chain(head[number:], lines), number + 1, times)
    return read_text(chain(head, lines), times)
