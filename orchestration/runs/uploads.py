"""Which threads are about an upload, and what each was given."""

import hashlib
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
    waiting_run: int | None = None
    last_message_id: str | None = None
    last_answer: Answer | None = None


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

    def put(self, thread: str, upload: Upload) -> None:
        row = [thread, datetime.now(UTC).isoformat(), upload.model_dump_json(exclude_defaults=True)]
        with self._folder.transaction() as db:
            db.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?)", row)
