"""How far each followed file has been read."""

import secrets
from collections.abc import Iterator

from pydantic import AwareDatetime, BaseModel, Field
from sqlite_utils import Database

from config.data_folder import DataFolder


class Cursor(BaseModel):
    """It belongs to a file's content, and goes with that through a rename, a copy or compression."""

    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    origin: str  # the path at which it was first seen
    source: str
    inode: str
    document: str | None = None  # the version of a file that is read whole, rather than line by line

    offset: int = 0
    head_size: int = 0
    head: str = ""  # digests of the first bytes, and of those just before the offset
    tail: str = ""
    in_long_line: bool = False
    last_time: AwareDatetime | None = None

    storing_from: int | None = None  # the position of a batch that may or may not have been stored
    finished: str | None = None  # the file's version when nothing was left to read


class Cursors:
    """One feed's, oldest first."""

    def __init__(self, folder: DataFolder, feed: str) -> None:
        self._folder, self._feed = folder, feed
        self.reload()

    def __iter__(self) -> Iterator[Cursor]:
        return iter(list(self._by_id.values()))

    def reload(self) -> None:
        rows = self._folder.db.execute("SELECT id, state FROM feed_cursors WHERE feed = ? ORDER BY rowid", [self._feed])
        self._by_id = {name: Cursor.model_validate_json(state) for name, state in rows}

    def save(self, db: Database, cursor: Cursor) -> None:
        sql = "INSERT INTO feed_cursors VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET state = excluded.state"
        db.execute(sql, [cursor.id, self._feed, cursor.model_dump_json()])
        self._by_id[cursor.id] = cursor

    def forget(self, cursor: Cursor) -> None:
        del self._by_id[cursor.id]
        with self._folder.transaction(synced=False) as db:
            db.execute("DELETE FROM feed_cursors WHERE id = ?", [cursor.id])
            if all(other.source != cursor.source for other in self):
                db.execute("DELETE FROM feed_matches WHERE source = ?", [cursor.source])
