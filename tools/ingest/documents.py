"""A file's contents as records, whatever its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from config.knowledge import Knowledge
from config.settings import ZoneName
from tools.ingest.files import open_log
from tools.ingest.formats.detect import read_records
from tools.ingest.formats.text import read_line
from tools.ingest.record import Record
from tools.ingest.timestamps import TimeReader
from tools.query import Value

DateOrder = Literal["day-first", "month-first"]


class ReadOptions(Value):
    """What a file may leave unsaid."""

    zone: ZoneName
    modem: str | None = None
    date_order: DateOrder | None = None


@dataclass
class Document:
    """A file, or one member of an archive. Its records are read before the next document is asked for."""

    member: str  # its name in the archive, or ""
    format: str
    records: Iterator[Record]
    bytes_read: Callable[[], int]  # of the file as it is stored
    is_inventory: bool = False  # its records say where modems are, and are not events
    notes: list[str] = field(default_factory=list)  # complete once the records have been read


def read_documents(path: Path, options: ReadOptions, knowledge: Knowledge) -> Iterator[Document]:
    with open_log(path) as file:
        records = read_records(file.lines(), TimeReader(ZoneInfo(options.zone), file.modified))
        yield Document("", "log", records, lambda: file.bytes_read)


def read_live_line(line: str, options: ReadOptions, knowledge: Knowledge, now: datetime) -> Record:
    return read_line(line, TimeReader(ZoneInfo(options.zone), now))
