"""Logs with one event on each line."""

from collections.abc import Iterable, Iterator

from tools.ingest.formats.container import read_container_line
from tools.ingest.formats.syslog import read_event, read_syslog
from tools.ingest.record import Record
from tools.ingest.timestamps import TimeReader


def read_line(line: str, times: TimeReader) -> Record:
    record = read_container_line(line, times) or read_syslog(line, times)
    if not record:
        record = read_event(line)
        record.parsed = False
    return record


def read_text(lines: Iterable[str], times: TimeReader) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            record = read_line(text, times)
            record.position = number
            yield record
