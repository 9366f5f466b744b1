"""What is to be sent to Slack, stored until Slack has it."""

import time
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
from sqlite_utils import Database

from bot.slack.tables import migrations
from config.data_folder import DataFolder
from orchestration.answer import Answer


class Button(BaseModel):
    label: str
    action_id: str
    value: str


class Post(BaseModel):
    """An Answer is rendered only when it is sent, so that no transaction waits for a chart."""

    action: Literal["post", "update", "delete", "whisper"] = "post"
    answer: Answer | None = None
    text: str = ""  # a bare sentence, in place of an answer
    preface: str = ""
    buttons: list[Button] = []
    parent: str | None = None  # the key of the post that this one goes under, updates or deletes
    owner: str | None = None  # for whom it is sent
    response_url: str | None = None
    is_unasked: bool = False


class Delivery(NamedTuple):
    state: Literal["pending", "sent", "failed"]
    error: str | None


class Parcel(BaseModel):
    """A post, and how far its delivery has come."""

    id: int
    key: str
    lane: str
    channel: str
    thread_ts: str | None
    post: Post
    ts: str | None  # of its message, once that is posted
    files_sent: int
    file_id: str | None
    may_have_arrived: bool  # the step in hand was tried, and Slack's verdict is unknown
    is_plain: bool
    attempts: int
    queued_at: float


class Outbox:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        folder.migrate(migrations)

    def add(
        self,
        db: Database,
        key: str,
        channel: str,
        post: Post,
        *,
        thread_ts: str | None = None,
        conversation: str | None = None,
    ) -> None:
        """Joins the caller's transaction. Posts that share a thread share a lane, and are sent in order."""
        parent = db.execute("SELECT lane FROM posts WHERE key = ?", [post.parent]).fetchone()
        lane = parent[0] if parent else f"{channel}:{thread_ts or key}"
        db.execute(
            """INSERT OR IGNORE INTO posts (key, lane, channel, thread_ts, post, conversation, queued_at)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [key, lane, channel, thread_ts, post.model_dump_json(), conversation, time.time()],
        )

    def delivery(self, key: str) -> Delivery | None:
        row = self._folder.db.execute("SELECT state, error FROM posts WHERE key = ?", [key]).fetchone()
        return Delivery(*row) if row else None

    def change(self, parcel: Parcel, **changes: Any) -> None:
        with self._folder.transaction() as db:
            db.table("posts").update(parcel.id, changes)
