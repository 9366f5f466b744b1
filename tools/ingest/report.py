"""What an ingest tells of each file."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, Field

Progress = Callable[[Path, int, int], None]  # the file, its bytes read, its size


class FileReport(BaseModel):
    path: str
    format: str = ""
    rows: int = 0
    placed: int = 0  # the modems of an inventory
    readings: int = 0  # the new ones of a poll
    duplicates: int = 0  # rows or readings
    redated: int = 0  # of `rows`: those that replace one stored under another date
    unparsed: int = 0
    undated: int = 0
    notes: list[str] = []
    error: str | None = None
    batches: list[int] = Field(default_factory=list, exclude=True)

    @property
    def added(self) -> int:
        return self.rows + self.placed + self.readings

    @property
    def was_read(self) -> bool:
        return bool(self.added + self.duplicates)


def disagreement_notes(modems: int, other_names: list[str]) -> list[str]:
    notes = [f"The logs and the inventory disagree on where modems are ({modems:,} of them). The logs are believed."]
    if other_names:
        notes.append(
            f"The logs have other names for the inventory's places ({len(other_names):,}, such as {other_names[0]}). "
            "Ask by the names in the logs."
        )
    return notes if modems else []
