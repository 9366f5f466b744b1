"""Which threads are about an upload, and what each was given."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pydantic import BaseModel

from config.data_folder import DataFolder
from orchestration.answer import Answer
from orchestration.runs.tables import migrations


class Upload(BaseModel):
    """All the files that one thread was given."""

    dataset: str
    files: list[str] = []
    asks_fleet: bool = False  # the thread has turned to the fleet's logs
    last_asked_fleet: bool = False
    run_id: int | None = None  # of its latest intake
    insight: Answer | None = None
    message_id: str | None = None  # that brought the last files; given again after a crash, it gets the same insight


def dataset_of(thread: str) -> str:
    """It follows from the thread, so an upload that is cut short by a crash carries on where it was."""
    return "upload-" + hashlib.sha256(thread.encode(errors="replace")).hexdigest()[:16]


class Uploads:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        folder.migrate(migrations)

    def get(self, thread: str | None) -> Upload | None:
        row = self._folder.db.execute("SELECT state FROM uploads WHERE thread = ?", [thread]).fetchone()
        return Upload.model_validate_json(row[0]) if row else None

    @contextmanager
    def editing(self, thread: str) -> Iterator[Upload]:
        with self._folder.transaction() as db:
            upload = self.get(thread) or Upload(dataset=dataset_of(thread))
            yield upload
            row = [thread, datetime.now(UTC).isoformat(), upload.model_dump_json(exclude_defaults=True)]
            db.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?)", row)
