"""Runs files through the intake workflow, and puts each question to the logs that its thread is about."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from config.data_folder import DataFolder
from config.errors import UserError
from config.settings import Settings
from orchestration.answer import Answer
from orchestration.language.memory import Memory
from orchestration.language.reader import MAX_QUESTION_LENGTH, Reader
from orchestration.language.upload_talk import UploadTalk, Wish, read_upload_talk
from orchestration.machine.journal import Checkpoint
from orchestration.machine.runner import Limits, Runner
from orchestration.machine.states import END
from orchestration.report import uploads as replies
from orchestration.report.feeds import feed_warnings
from orchestration.runs.journal import RunJournal
from orchestration.runs.threads import Thread, Threads
from orchestration.runs.uploads import Upload, Uploads
from orchestration.workflows.intake.context import IntakeContext, IntakeDeps
from orchestration.workflows.intake.workflow import INTAKE
from tools.feeds.status import feed_statuses
from tools.ingest.loader import Loader
from tools.ingest.report import Progress
from tools.query import FLEET, View
from tools.store.log_store import LogStore

Ask = Callable[[str, str], Answer]  # a question, and the dataset to ask it of

_MOST_PATHS_JOURNALLED = 10


class IntakeDesk:
    def __init__(self, folder: DataFolder, settings: Settings, store: LogStore, loader: Loader, reader: Reader) -> None:
        self._folder, self._settings = folder, settings
        self._deps = IntakeDeps(store, loader, reader)
        self._journal = RunJournal(folder)
        self._threads = Threads(folder)
        self._uploads = Uploads(folder)
        self._runner = Runner(INTAKE, self._journal, Limits(timeout=math.inf))  # a file takes as long as it is large

    def ingest(self, given: IntakeContext, progress: Progress | None) -> IntakeContext:
        _, taken = self._run(given, replace(self._deps, progress=progress), thread=None, asker=None)
        if not taken.files and taken.errors:
            raise UserError(taken.errors[-1].message)
        return taken

    def upload(self, given: IntakeContext, *, thread: str, message_id: str | None, asker: str | None) -> Answer:
        with self._uploads.editing(thread) as upload:
            if message_id and upload.insight and upload.message_id == message_id:
                return upload.insight
        limit = self._settings.upload_limit_mb
        if large := [path.name for path in given.paths if path.is_file() and path.stat().st_size > limit << 20]:
            return replies.too_large(large, limit)
        run_id, taken = self._run(given.but(dataset=upload.dataset, is_upload=True), self._deps, thread, asker)
        if not taken.answer:
            return replies.unreadable(taken.files, [error.message for error in taken.errors], run_id)
        self._turn(thread, memory=None)
        with self._uploads.editing(thread) as upload:
            superseded, upload.waiting_run = upload.waiting_run, run_id
            upload.files = list(dict.fromkeys([*upload.files, *(file.path for file in taken.files_read)]))
            upload.asks_fleet = upload.last_asked_fleet = False
            answer = replies.introduced(taken.answer, taken.files, upload.files)
            upload.message_id, upload.insight = message_id, answer
        if superseded:
            self._journal.abandon(superseded)
        return answer

    def is_addressed(self, remark: str, judge: Callable[[str], bool], *, dataset: str, thread: str | None) -> bool:
        """`judge` says whether the remark is a question about a dataset."""
        upload = self._uploads.get(thread)
        return judge(upload.dataset if upload else dataset)

    def route(
        self, question: str, ask: Ask, *, dataset: str, thread: str | None, asker: str | None, now: datetime
    ) -> Answer:
        """Asks the thread's upload if it has one, and otherwise `dataset`, which stands for the fleet."""
        upload = self._uploads.get(thread)
        if not thread or not upload or not upload.files:
            answer = self._with_feed_warnings(ask(question, dataset), now)
            answer.notes += [replies.NOTHING_WAS_READ] if upload and answer.interpretation else []
            return answer
        message = question[: MAX_QUESTION_LENGTH + 1].encode(errors="replace").decode()
        if upload.waiting_run and self._runner.saved(upload.waiting_run):
            self._runner.resume(upload.waiting_run, self._deps, message)
        talk = read_upload_talk(message)
        if talk.starts_afresh or (upload.insight and message in upload.insight.examples):
            self._turn(thread, memory=None)
        if talk.wish and not talk.question:
            return self._obey(talk.wish, message, upload, fleet=dataset, thread=thread, asker=asker)
        on_fleet = self._is_for_fleet(talk, upload, dataset, thread, now)
        chosen = dataset if on_fleet else upload.dataset
        memory = self._threads.get(thread).memory
        if memory and memory.query.dataset != chosen:  # a follow-up edits the last Query, so that must name these logs
            self._turn(thread, memory.model_copy(update={"query": memory.query.but(dataset=chosen)}))
        answer = self._with_feed_warnings(ask(talk.question, chosen), now)
        with self._uploads.editing(thread) as upload:
            upload.waiting_run, upload.last_asked_fleet = None, on_fleet
            upload.asks_fleet &= on_fleet
        return replies.scoped(answer, upload.files, on_fleet=on_fleet)

    def is_command(self, message: str, thread: str | None) -> bool:
        """Whether it tells an upload's thread which logs to use."""
        upload, talk = self._uploads.get(thread), read_upload_talk(message[:MAX_QUESTION_LENGTH])
        return (
            bool(upload and upload.files)
            and talk.wish not in (Wish.UNCLEAR, Wish.DESCRIBE)
            and talk.question != message
        )

    def dataset_for(self, thread: str | None, fleet: str) -> str:
        upload = self._uploads.get(thread)
        return upload.dataset if upload and upload.files and not upload.asks_fleet else fleet

    def _run(
        self, given: IntakeContext, deps: IntakeDeps, thread: str | None, asker: str | None
    ) -> tuple[int, IntakeContext]:
        started = time.perf_counter()
        paths = [path.name if given.is_upload else str(path) for path in given.paths[:_MOST_PATHS_JOURNALLED]]
        text = f"{'upload' if given.is_upload else 'ingest'} {' '.join(paths)}".encode(errors="replace").decode()
        run_id = self._journal.begin(INTAKE.name, text, thread, asker)
        taken = self._runner.start(run_id, given, deps).context
        elapsed_ms = round((time.perf_counter() - started) * 1000, 1)
        if taken.answer:
            taken.answer.run_id, taken.answer.elapsed_ms = run_id, elapsed_ms
        summary = taken.answer.headline if taken.answer else replies.without_insight(taken.files)
        outcome = "ingested" if taken.files_read else "failed"
        self._journal.conclude(run_id, outcome=outcome, summary=summary, planner="", elapsed_ms=elapsed_ms)
        return run_id, taken

    def _obey(self, wish: Wish, message: str, upload: Upload, *, fleet: str, thread: str, asker: str | None) -> Answer:
        started = time.perf_counter()
        run_id = self._journal.begin(INTAKE.name, message, thread, asker)
        if wish is Wish.ADD:
            try:
                answer = replies.added_to_fleet(self._deps.loader.copy(upload.dataset, fleet), upload.files)
            except UserError as error:
                answer = replies.not_added(str(error))
        elif wish is Wish.DESCRIBE and upload.insight:
            answer = upload.insight
        elif wish is Wish.UNCLEAR:
            answer = replies.which_logs()
        else:
            answer = replies.turned(upload.files, to_fleet=wish is Wish.FLEET)
        with self._uploads.editing(thread) as upload:
            upload.waiting_run = None
            if wish in (Wish.FLEET, Wish.UPLOAD):
                upload.asks_fleet = upload.last_asked_fleet = wish is Wish.FLEET
        answer.run_id, answer.elapsed_ms = run_id, round((time.perf_counter() - started) * 1000, 1)
        self._journal.record(run_id, Checkpoint(state=END, status="done", context={}), None)
        self._journal.conclude(
            run_id, outcome=answer.status, summary=answer.headline, planner="", elapsed_ms=answer.elapsed_ms
        )
        return answer

    def _is_for_fleet(self, talk: UploadTalk, upload: Upload, fleet: str, thread: str, now: datetime) -> bool:
        """After one question for the fleet, its follow-ups go there too, and a new question returns to the upload."""
        if talk.wish or upload.asks_fleet or not upload.last_asked_fleet:
            return talk.wish is Wish.FLEET if talk.wish else upload.asks_fleet
        state = self._threads.get(thread)
        reading = self._deps.reader.read(talk.question, state.memory, now, self._deps.store.dataset(fleet))
        return reading.follows_up or not reading.query

    def _turn(self, thread: str, memory: Memory | None) -> None:
        """To other logs. A question that was waiting for a choice was about the earlier ones."""
        if waiting := self._threads.get(thread).waiting_run:
            self._journal.abandon(waiting)
        self._threads.put(thread, Thread(memory=memory))

    def _with_feed_warnings(self, answer: Answer, now: datetime) -> Answer:
        query = answer.interpretation
        if query and query.dataset == FLEET and query.view not in (View.EXPLAIN, View.DIGEST):
            statuses = feed_statuses(self._folder, now, timedelta(minutes=self._settings.feed_quiet_minutes))
            answer.notes += feed_warnings(statuses, query.windows, now, query.zone)
        return answer
