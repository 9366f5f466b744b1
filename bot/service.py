"""The one interface that Slack and every command call. Its requests and results are serialisable."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from pydantic import AwareDatetime, BaseModel

from config.data_folder import DataFolder
from config.knowledge import load_knowledge
from config.settings import PlannerName, Settings, ZoneName
from orchestration.answer import Answer
from orchestration.language.reader import Reader
from orchestration.planners import prompts
from orchestration.planners.model import Model, OllamaModel
from orchestration.workflows.intake.context import IntakeContext
from orchestration.workflows.intake.desk import IntakeDesk
from orchestration.workflows.question.context import QuestionContext, QuestionDeps
from orchestration.workflows.question.conversation import Conversations
from tools.ingest.documents import DateOrder, ReadOptions
from tools.ingest.loader import FileReport, Loader, Progress
from tools.query import FLEET
from tools.store.log_store import LogStore


class AskRequest(BaseModel):
    question: str
    thread: str | None = None
    message_id: str | None = None  # asking again with the thread's last id repeats its answer
    asker: str | None = None
    now: AwareDatetime | None = None
    timezone: ZoneName | None = None
    planner: PlannerName | None = None
    dataset: str = FLEET


class IngestRequest(BaseModel):
    paths: list[Path]
    timezone: ZoneName | None = None
    modem: str | None = None
    date_order: DateOrder | None = None
    dataset: str = FLEET
    wants_insight: bool = False


class UploadRequest(BaseModel):
    """Files for one thread, whose questions then cover them alone. They are not needed once it has been answered."""

    paths: list[Path]
    thread: str
    asker: str | None = None
    message_id: str | None = None
    timezone: ZoneName | None = None
    modem: str | None = None
    date_order: DateOrder | None = None


class IngestResult(BaseModel):
    rows: int
    duplicates: int
    unparsed: int
    undated: int
    files: list[FileReport]
    insight: Answer | None = None


class Service:
    def __init__(
        self,
        settings: Settings,
        *,
        model: Model | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.settings = settings
        self.folder = DataFolder(settings.data_dir)
        knowledge = load_knowledge(settings.site_file)
        self._clock = clock
        self._model = model or OllamaModel(settings.ollama_host, settings.model)
        self._reader = Reader(knowledge)
        self._conversations = Conversations(self.folder, settings)
        self._store = LogStore(
            self.folder.log_store_path,
            knowledge,
            memory_mb=settings.store_memory_mb,
            query_timeout=settings.query_timeout,
            url=settings.clickhouse_url.get_secret_value() if settings.clickhouse_url else None,
        )
        self._loader = Loader(self.folder, self._store, knowledge)
        self._intake = IntakeDesk(self.folder, settings, self._store, self._loader, self._reader)

    def ask(self, request: AskRequest) -> Answer:
        now = (request.now or self._clock()).replace(microsecond=0)

        def ask_of(question: str, dataset: str) -> Answer:
            asked = QuestionContext(
                question=question,
                now=now,
                zone=request.timezone or self.settings.timezone,
                planner=request.planner or self.settings.planner,
            )
            deps = QuestionDeps(self._store.dataset(dataset), self._reader, self._model, self.settings)
            return self._conversations.reply(
                asked, deps, thread_name=request.thread, message_id=request.message_id, asker=request.asker
            )

        return self._intake.route(
            request.question, ask_of, dataset=request.dataset, thread=request.thread, asker=request.asker, now=now
        )

    def upload(self, request: UploadRequest) -> Answer:
        return self._intake.upload(
            self._given(request), thread=request.thread, message_id=request.message_id, asker=request.asker
        )

    def ingest(self, request: IngestRequest, progress: Progress | None = None) -> IngestResult:
        given = self._given(request).but(dataset=request.dataset, wants_insight=request.wants_insight)
        taken = self._intake.ingest(given, progress)
        files = taken.files
        totals = {
            name: sum(getattr(file, name) for file in files) for name in ("rows", "duplicates", "unparsed", "undated")
        }
        return IngestResult(files=files, insight=taken.answer, **totals)

    def _given(self, request: IngestRequest | UploadRequest) -> IntakeContext:
        zone = request.timezone or self.settings.timezone
        options = ReadOptions(zone=zone, modem=request.modem, date_order=request.date_order)
        return IntakeContext(paths=request.paths, options=options, now=self._clock().replace(microsecond=0))

    def reindex(self) -> int:
        return self._loader.reindex()

    def has_logs(self) -> bool:
        return not self._store.dataset(FLEET).coverage.is_empty

    def warm_up(self, *, wait: bool = False) -> None:
        if self.settings.planner != "rules":
            thread = threading.Thread(target=self._model.warm_up, args=[prompts.FIXED[:-1]], daemon=True)
            thread.start()
            thread.join(None if wait else 0.5)  # long enough to learn that there is no Ollama

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
