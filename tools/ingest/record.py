"""What a format reader makes of one event."""

from dataclasses import dataclass, field
from datetime import datetime

from config.knowledge import Severity

LONGEST_FIELD = 200  # longer values are dumps, which stay searchable in the raw text


@dataclass(slots=True)
class Record:
    raw: str
    message: str
    parsed: bool = True
    time: datetime | None = None
    severity: Severity = "unknown"
    event_id: int = 0
    repeats: int = 1
    fields: dict[str, str] = field(default_factory=dict)
    position: int = 0
    context: str = ""  # whatever tells this event from others with the same raw text, such as a table's time cell
