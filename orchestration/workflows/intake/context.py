"""What an intake's run knows, and what it is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import AwareDatetime, Field

from orchestration.answer import Answer
from orchestration.machine.states import Context
from tools.ingest.documents import ReadOptions
from tools.ingest.loader import FileReport, Loader, Progress
from tools.query import FLEET
from tools.store.log_store import LogStore


class IntakeContext(Context):
    paths: list[Path] = Field(exclude=True)  # a path need not be text that JSON can hold
    options: ReadOptions
    now: AwareDatetime
    dataset: str = FLEET
    wants_insight: bool = True

    files: list[FileReport] = Field(default_factory=list)
    answer: Answer | None = Field(default=None, exclude=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class IntakeDeps:
    store: LogStore
    loader: Loader
    progress: Progress | None = None
