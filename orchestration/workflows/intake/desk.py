"""Takes files in, and keeps a thread that was given some to those files."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from config.data_folder import DataFolder
from config.settings import Settings
from orchestration.answer import Answer
from orchestration.language.reader import Reader
from orchestration.report.wording import code, counted, listed
from orchestration.runs.uploads import Upload, Uploads, dataset_of
from orchestration.workflows.intake.context import IntakeContext
from tools.ingest.loader import Loader, Progress
from tools.store.log_store import LogStore

Ask = Callable[[str, str], Answer]  # a question, and the dataset to ask it of


class IntakeDesk:
    def __init__(self, folder: DataFolder, settings: Settings, store: LogStore, loader: Loader, reader: Reader) -> None:
        self._uploads = Uploads(folder)
        self._loader = loader

    def ingest(self, given: IntakeContext, progress: Progress | None) -> IntakeContext:
        return given.but(files=self._loader.load(given.paths, given.dataset, given.options, progress))

    def upload(self, given: IntakeContext, *, thread: str, message_id: str | None, asker: str | None) -> Answer:
        upload = self._uploads.get(thread) or Upload(dataset=dataset_of(thread))
        files = self.ingest(given.but(dataset=upload.dataset), None).files
        names = [Path(file.path).name for file in files if file.rows + file.duplicates]
        errors = [file.error for file in files if file.error]
        if not names:
            return Answer(status="failed", headline=" ".join(errors))
        upload.files += names
        self._uploads.put(thread, upload)
        lines = counted(sum(file.rows + file.duplicates for file in files), "line")
        return Answer(status="answered", headline=f"I read {lines} from {listed(map(code, names))}.", notes=errors)

    def is_addressed(self, remark: str, judge: Callable[[str], bool], *, dataset: str, thread: str | None) -> bool:
        """`judge` says whether the remark is a question about a dataset."""
        upload = self._uploads.get(thread)
        return judge(upload.dataset if upload else dataset)

    def route(
        self, question: str, ask: Ask, *, dataset: str, thread: str | None, asker: str | None, now: datetime
    ) -> Answer:
        """Asks the thread's upload if it has one, and otherwise `dataset`."""
        upload = self._uploads.get(thread)
        return ask(question, upload.dataset if upload else dataset)
