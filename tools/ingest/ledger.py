"""The record of batches in flight, by which a crash is cleaned up after."""

import secrets
from collections.abc import Iterable

from sqlite_utils import Database, Migrations

from config.data_folder import DataFolder
from tools.store.log_store import LogStore

migrations = Migrations("ingest")


@migrations()
def create_unsettled_batches(db: Database) -> None:
    db.execute("CREATE TABLE unsettled_batches (id INTEGER PRIMARY KEY)")
    db.execute("CREATE TABLE unfinished_swaps (kept_catalogue TEXT NOT NULL)")


class Ledger:
    def __init__(self, folder: DataFolder, store: LogStore) -> None:
        self._folder = folder
        self._store = store
        folder.migrate(migrations)

    def open(self) -> int:
        # Random, so that ids stay unique even if this database is lost or restored without the log store.
        batch_id = secrets.randbits(62)
        with self._folder.transaction() as db:
            db.execute("INSERT INTO unsettled_batches VALUES (?)", [batch_id])
        return batch_id

    def settle(self, batch_ids: Iterable[int], *, superseding_all_but: str | None = None) -> None:
        """If a catalogue is given, these batches replace every row of any other."""
        with self._folder.transaction() as db:
            db.conn.executemany("DELETE FROM unsettled_batches WHERE id = ?", zip(batch_ids))
            if superseding_all_but:
                db.execute("INSERT INTO unfinished_swaps VALUES (?)", [superseding_all_but])

    def discard_unsettled(self) -> None:
        """Removes what an interrupted ingest half stored, and what an interrupted reindex had already replaced."""
        if batch_ids := [row["id"] for row in self._folder.db.table("unsettled_batches").rows]:
            self._store.discard(batch_ids)
            self.settle(batch_ids)
        for (catalogue,) in self._folder.db.execute("SELECT kept_catalogue FROM unfinished_swaps").fetchall():
            self._store.forget_other_catalogues(catalogue)
            with self._folder.transaction() as db:
                db.execute("DELETE FROM unfinished_swaps")
