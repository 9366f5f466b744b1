"""A container runtime's lines, `<time> stdout F {JSON}`, as a virtual CMTS writes them."""

import json
import re
from collections.abc import Iterable
from typing import Any

from tools.ingest.formats.docsis import read_event
from tools.ingest.record import LONGEST_FIELD, Record, storable
from tools.ingest.timestamps import TimeReader
from tools.severity import severity_named

_HEADER = re.compile(r"(\d{4}-\d\d-\d\dT\S{8,40}) std(?:out|err) [FP](?: |$)")
_PAIR = re.compile(r'"([^"\\:,]{1,60})" ?: ?(?:"(?!\{")((?:[^"\\]|\\.)*+)"|(\[[^\[\]]*+\]|[\w.+-]++))')
_MESSAGE_FIELDS = ("Message", "message", "msg", "CmStatusEvent")
_SEVERITY_FIELDS = ("Severity", "severity", "level")


def read_container_line(line: str, times: TimeReader) -> Record | None:
    header = _HEADER.match(line)
    if not header:
        return None
    record = read_body(line, header.end())
    record.time = times.read(header[1])
    return record


def read_body(line: str, start: int) -> Record:
    """Reads the JSON object, whole or not, that starts there."""
    pairs, leftover = _pairs(line[start:])
    fields: dict[str, str] = {}
    for key, value in pairs:
        if len(value) <= LONGEST_FIELD:
            fields.setdefault(key, value)
    said = [value.strip() for key, value in pairs if key in _MESSAGE_FIELDS and value.strip()]
    message = ": ".join(said) or leftover or fields.get("Event", "")
    if "CM-MAC" in message:
        fields = read_event(message).fields | fields
    return Record(
        raw=line,
        message=message,
        severity=severity_named(next((fields[key] for key in _SEVERITY_FIELDS if key in fields), "")),
        fields=fields,
    )


def _pairs(body: str) -> tuple[list[tuple[str, str]], str]:
    """The body's keys and values, repeated keys included, and any text that is not part of a pair.

    A quarter of real bodies are not valid JSON, so whatever pairs they hold are picked out.
    """
    if body.startswith("{"):
        try:
            return list(_flat(json.loads(body, object_pairs_hook=tuple))), ""
        except (ValueError, RecursionError):
            pass
    pairs = [(key, quoted or bare) for key, quoted, bare in _PAIR.findall(body)]
    return pairs, _PAIR.sub("", body).removeprefix("{").removesuffix("}").strip(", ")


def _flat(pairs: Iterable[tuple[str, Any]]) -> Iterable[tuple[str, str]]:
    for key, value in pairs:
        if isinstance(value, tuple):
            yield from _flat(value)
        else:
            text = value if isinstance(value, str) else json.dumps(value)
            yield storable(key), storable(text)
