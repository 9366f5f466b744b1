"""The tables for feeds and their cursors."""

from sqlite_utils import Database, Migrations

migrations = Migrations("feeds")


@migrations()
def create_feeds(db: Database) -> None:
    db.execute("""CREATE TABLE feeds (
        name TEXT PRIMARY KEY, started_at TEXT NOT NULL, last_line_at TEXT, lines INTEGER NOT NULL DEFAULT 0,
        dropped INTEGER NOT NULL DEFAULT 0, last_drop_at TEXT, bytes_behind INTEGER NOT NULL DEFAULT 0, error TEXT
    )""")
