"""A file's contents as records, whatever its format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo

from config.errors import UserError
from config.knowledge import Knowledge
from config.settings import ZoneName
from tools.identifiers import canonical
from tools.ingest.date_order import DateOrder, DateOrderJudge
from tools.ingest.files import LogFile, logs_in
from tools.ingest.formats.detect import detect
from tools.ingest.formats.lines import read_any_line
from tools.ingest.formats.reading import Reading
from tools.ingest.modem_log import identified
from tools.ingest.record import Record
from tools.ingest.timestamps import DayFirst, TimeReader
from tools.query.values import Value

__all__ = ["DateOrder", "Document", "ReadOptions", "read_documents", "read_live_line"]

_FAULTS_NAMED = 3


class ReadOptions(Value):
    """What a file may leave unsaid."""

    zone: ZoneName
    modem: str | None = None
    date_order: DateOrder | None = None
    redate: bool = False  # rows that are stored under another time are moved


@dataclass
class Document:
    """A file, or one member of an archive. Its records are read before the next document is asked for."""

    member: str  # its name in the archive, or ""
    format: str
    records: Iterator[Record]
    bytes_read: Callable[[], int]  # of the file as it is stored
    file: LogFile
    times: TimeReader
    is_inventory: bool = False  # its records say where modems are, and are not events
    notes: list[str] = field(default_factory=list)  # complete once the records have been read
    # For a file whose lines need not each other: a line's record as `records` would give it, or None if unsure.
    read_alone: Callable[[str], Record | None] | None = None
    has_quoted_cells: bool = False  # so a row may run over several lines


def read_documents(path: Path, options: ReadOptions, knowledge: Knowledge) -> Iterator[Document]:
    """A member of an archive that is no log does not stop the others: it is reported after them."""
    modem = options.modem and canonical("mac", options.modem)
    if options.modem and not modem:
        raise UserError(f"--modem needs a MAC address, such as 02:00:00:aa:00:0a, and {options.modem} is not one.")
    faults = []
    for file in logs_in(path):
        try:
            document = _document(file, options, modem, knowledge)
        except UserError as fault:
            faults.append(str(fault))
        else:
            yield document
    if faults:
        more = f" So it is with {len(faults) - _FAULTS_NAMED:,} more." * (len(faults) > _FAULTS_NAMED)
        raise UserError(" ".join(faults[:_FAULTS_NAMED]) + more)


def read_live_line(line: str, options: ReadOptions, knowledge: Knowledge, now: datetime) -> Record:
    judge = DateOrderJudge(options.date_order, options.zone, now.date(), survey=None)
    return read_any_line(line, Reading("a feed", TimeReader(ZoneInfo(options.zone), now, judge.day_first), knowledge))


def _document(file: LogFile, options: ReadOptions, modem: str | None, knowledge: Knowledge) -> Document:
    def reading_with(day_first: DayFirst) -> Reading:
        return Reading(file.name, TimeReader(ZoneInfo(options.zone), file.modified, day_first), knowledge)

    def survey(observe: DayFirst) -> Iterator[Record]:
        return detect(replace(file), reading_with(observe)).records

    judge = DateOrderJudge(options.date_order, options.zone, file.modified.date(), survey)
    reading = reading_with(judge.day_first)
    found = detect(file, reading)
    records = _noting_times(
        found.records if found.is_inventory else identified(found.records, reading, modem), reading, judge
    )
    first = next(records, None)
    if not first and file.member:
        raise UserError(f"{file.name} has no log lines.")
    return Document(
        member=file.member.filename if file.member else "",
        format=found.name,
        records=chain([first] if first else [], records),
        bytes_read=lambda: file.bytes_read,
        file=file,
        times=reading.times,
        is_inventory=found.is_inventory,
        notes=reading.notes,
        read_alone=None if modem else found.read_alone,
        has_quoted_cells=found.has_quoted_cells,
    )


def _noting_times(records: Iterator[Record], reading: Reading, judge: DateOrderJudge) -> Iterator[Record]:
    yield from records
    reading.notes += judge.notes
    if years := sorted(reading.times.years_assumed):
        reading.notes.append(
            f"Its times name no year. Going by the file's date, they were put in {' and '.join(map(str, years))}."
        )
