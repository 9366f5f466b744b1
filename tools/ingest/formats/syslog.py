"""Syslog lines, and the DOCSIS event that one may carry."""

import re

from tools.identifiers import canonical
from tools.ingest.record import Record
from tools.ingest.timestamps import TIMESTAMP, TimeReader
from tools.severity import LEVELS

_HEADER = re.compile(rf"(?:<(?P<priority>\d{{1,3}})>(?:1 )?)?(?P<time>{TIMESTAMP})?:?\s*")
_DOCSIS = re.compile(
    r"(?:(?P<sender>\S+) +)?(?:\S+ +){0,5}?(?P<origin>CABLEMODEM|CMTS)\b ?(?:\[[^\]]*\])?:? (?:[- ]+|\S+ - - )?"
)
_EVENT_ID = re.compile(r"\s*<(\d{8,10})>\s*")
_TAG = re.compile(r"\b([A-Z][A-Z-]+) ?= ?([^;\s]*)")
_FIRST_TAG = re.compile(r"CM(?:TS)?-(?:MAC|QOS|VER) ?=")
_REPEATS = re.compile(r"\(event count (\d{1,9})")


def read_syslog(line: str, times: TimeReader) -> Record | None:
    header = _HEADER.match(line)
    assert header  # every part of it is optional
    docsis = _DOCSIS.match(line, header.end())
    if docsis and "[" not in docsis[0] and not _EVENT_ID.match(line, docsis.end()):
        docsis = None  # only the word, in some other program's message
    if not (header["priority"] or header["time"] or docsis):
        return None
    record = read_event(line, (docsis or header).end())
    if header["priority"]:
        record.severity = LEVELS[int(header["priority"]) % 8]
    if header["time"]:
        record.time = times.read(header["time"])
    if docsis and (sender := docsis["sender"]):
        if docsis["origin"] == "CMTS":
            record.fields.setdefault("CMTS-MAC", sender)
        elif canonical("ip", sender):
            record.fields["CmIpAddress"] = sender
    return record


def read_event(line: str, start: int = 0) -> Record:
    """Reads `<82000200> text;CM-MAC=...;`, in which all but the text may be missing."""
    record = Record(raw=line, message="")
    if event_id := _EVENT_ID.match(line, start):
        record.event_id, start = int(event_id[1]) % 2**32, event_id.end()
    tags = _FIRST_TAG.search(line, start)
    record.message = line[start : tags.start() if tags else None].strip("; \t")
    if tags:
        record.fields = dict(_TAG.findall(line, tags.start()))
    if repeats := _REPEATS.search(line, start):
        record.repeats = max(1, int(repeats[1]))
    return record
