"""What must hold for any bytes at all: they are read into rows that can be stored, or refused with a reason."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from config.errors import UserError
from config.knowledge import Layout, load_knowledge
from tools.ingest.documents import ReadOptions, read_documents, read_live_line
from tools.ingest.entities import EntityFinder
from tools.ingest.record import MAX_REPEATS, Record

_LAYOUT = Layout(pattern=r"(?P<time>\d+)~(?P<severity>.*?)~(?P<count>.*?)~(?P<message>.*)", time_format="%m%d%H%M")
_KNOWLEDGE = load_knowledge().model_copy(update={"layouts": {"tildes": _LAYOUT}})
_FINDER = EntityFinder(_KNOWLEDGE)
_OPTIONS = ReadOptions(zone="Europe/Berlin")
_NOW = datetime(2026, 6, 1, tzinfo=UTC)


def read_anything(path: Path) -> int:
    """The number of rows. Its first line is also read as a feed's."""
    if line := path.read_bytes().partition(b"\n")[0].decode(errors="replace").strip():
        _check(read_live_line(line, _OPTIONS, _KNOWLEDGE, _NOW))
    rows = 0
    with suppress(UserError):
        for document in read_documents(path, _OPTIONS, _KNOWLEDGE):
            for record in document.records:
                _check(record)
                rows += 1
    return rows


def _check(record: Record) -> None:
    "".join([record.raw, record.message, record.context, *record.fields, *record.fields.values()]).encode()
    assert 1 <= record.repeats <= MAX_REPEATS
    assert 0 <= record.event_id < 2**32
    assert record.time is None or (record.time.tzinfo and 1997 <= record.time.year <= 2100)
    _FINDER.find(record.fields, record.raw)
