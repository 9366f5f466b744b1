"""The tables for feeds and their cursors."""

from sqlite_utils import Database, Migrations

migrations = Migrations("feeds")


@migrations()
def create_feeds(db: Database) -> None:
    db.execute("""CREATE TABLE feeds (
        name TEXT PRIMARY KEY, started_at TEXT NOT NULL, last_line_at TEXT, lines INTEGER NOT NULL DEFAULT 0,
        dropped INTEGER NOT NULL DEFAULT 0, last_drop_at TEXT, bytes_behind INTEGER NOT NULL DEFAULT 0, error TEXT
    )""")
    db.execute("CREATE TABLE feed_cursors (id TEXT PRIMARY KEY, feed TEXT NOT NULL, state TEXT NOT NULL)")
    db.execute("""CREATE TABLE feed_matches (
        source TEXT NOT NULL, fingerprint TEXT NOT NULL, feed TEXT NOT NULL, occurrence INTEGER NOT NULL,
        kept_until INTEGER, PRIMARY KEY (source, fingerprint)
    ) WITHOUT ROWID""")
    db.execute("CREATE INDEX feed_matches_by_expiry ON feed_matches (feed, kept_until)")
