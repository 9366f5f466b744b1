"""One line of text, with nothing known of the lines around it."""

from tools.ingest.formats.container import read_body, read_container_line
from tools.ingest.formats.docsis import read_event
from tools.ingest.formats.syslog import read_syslog
from tools.ingest.record import Record
from tools.ingest.timestamps import TimeReader


def read_line(line: str, times: TimeReader, sender: str = "") -> Record:
    record = read_container_line(line, times) or read_syslog(line, times, sender)
    if not record:
        record = read_body(line, 0) if line.startswith('{"') else read_event(line)
        record.parsed = bool(record.fields or record.event_id)
    return record
