"""What a format reader makes of one row of an inventory or a poll."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(slots=True)
class Listing:
    time: datetime
    entities: dict[str, str]  # by type, in their one spelling
    labels: dict[str, str] = field(default_factory=dict)  # by heading
    reading: dict[str, str | float] = field(default_factory=dict)  # by column of `readings` or of `rpd_readings`
    written_time: str = ""  # if the row gives one
    is_inventory: bool = False
