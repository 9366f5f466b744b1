"""What an intake's run knows, and what it is given."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import AwareDatetime, Field

from orchestration.answer import Answer
from orchestration.language.reader import Reader
from orchestration.machine.states import Context
from tools.ingest.documents import ReadOptions
from tools.ingest.loader import Loader
from tools.ingest.report import FileReport, Progress
from tools.profile.domain import Domain
from tools.profile.patterns import Patterns
from tools.profile.profile import Profile
from tools.query.values import FLEET
from tools.store.log_store import LogStore
from tools.store.profiling import Portion


class IntakeContext(Context):
    paths: list[Path] = Field(default_factory=list, exclude=True)  # a path need not be text that JSON can hold
    options: ReadOptions
    now: AwareDatetime
    dataset: str = FLEET
    is_upload: bool = False
    wants_insight: bool = True

    files: list[FileReport] = Field(default_factory=list)
    profile: Profile | None = None
    patterns: Patterns | None = None
    domain: Domain | None = None
    answer: Answer | None = Field(default=None, exclude=True)
    first_question: str | None = None

    @property
    def files_read(self) -> list[FileReport]:
        return [file for file in self.files if file.was_read]


@dataclass(frozen=True)
class IntakeDeps:
    store: LogStore
    loader: Loader
    reader: Reader
    progress: Progress | None = None

    def portion(self, context: IntakeContext) -> Portion:
        """An upload is described whole, as its thread's questions cover it. In the fleet, only what was added is."""
        batches = None if context.is_upload else [batch for file in context.files for batch in file.batches]
        return Portion(self.store.dataset(context.dataset), batches)
