"""What a question's run knows, and what it is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, Field, InstanceOf

from config.settings import PlannerName, Settings
from orchestration.answer import Answer
from orchestration.language.memory import Memory
from orchestration.language.reader import Reader, Reading
from orchestration.machine.states import Context
from orchestration.planners.grounding import Grounds
from orchestration.planners.model import Consultation, Model
from orchestration.planners.plan import Plan
from orchestration.planners.state_driven import Progress
from tools.analysis.needs import Need
from tools.analysis.result import Result
from tools.analysis.state.asking import is_about_now
from tools.query.model import Query
from tools.query.values import Window
from tools.store.dataset import Dataset


class Finding(BaseModel):
    """What a tool of `findings.FINDERS` returned."""

    need: Need
    found: Any


class QuestionContext(Context):
    question: str
    now: AwareDatetime
    zone: str
    planner: PlannerName
    memory: Memory | None = None
    default_window: Window | None = None  # for a question that names no time, instead of all stored data
    background: str = ""  # the message that someone else began the thread with, such as an alert

    after_a_miss: bool = False
    reading: Reading | None = None
    progress: Progress | None = None
    plan: Plan | None = None
    unmet: list[Need] = Field(default_factory=list)
    fallback: str | None = None  # why the rules took over
    suggested_by: str | None = None  # the planner whose model reworded the question
    invites_insight: bool = False
    insight: str = ""
    next_questions: list[str] = Field(default_factory=list)
    model_calls: int = 0
    model_seconds: float = 0

    # Rows stay out of the journal. A run that resumes without them works them out again.
    result: InstanceOf[Result] | None = Field(default=None, exclude=True)
    finding: Finding | None = Field(default=None, exclude=True)
    answer: Answer | None = Field(default=None, exclude=True)

    @property
    def local_now(self) -> datetime:
        return self.now.astimezone(ZoneInfo(self.zone))

    @property
    def query(self) -> Query | None:
        return self.reading.query if self.reading else None


@dataclass(frozen=True)
class QuestionDeps:
    data: Dataset
    reader: Reader
    model: Model
    settings: Settings

    def read(self, question: str, context: QuestionContext) -> Reading:
        reading = self.reader.read(
            question,
            context.memory,
            context.local_now,
            self.data,
            context.background,
            after_a_miss=context.after_a_miss,
        )
        if context.default_window and reading.leaves_time_open and reading.query and not is_about_now(reading.query):
            reading.query = reading.query.during(context.default_window)
        return reading

    def grounds(self, context: QuestionContext) -> Grounds:
        assert context.reading
        return Grounds(context.reading, context.memory.query if context.memory else None, self.data.catalogue)

    @contextmanager
    def consulting(self, context: QuestionContext) -> Iterator[Consultation]:
        """Charges the calls and their time to the context."""
        consultation = Consultation(self.model, self.settings.model_deadline - context.model_seconds)
        try:
            yield consultation
        finally:
            context.model_calls += consultation.calls
            context.model_seconds = self.settings.model_deadline - consultation.seconds_left
