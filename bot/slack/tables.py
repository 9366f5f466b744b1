"""The inbox's and the outbox's tables. A Slack `ts` is always text: as a number it would lose its zeros."""

from sqlite_utils import Database, Migrations

migrations = Migrations("slack")


@migrations()
def create_inbox_and_outbox(db: Database) -> None:
    db.execute("""CREATE TABLE inbox (
        id INTEGER PRIMARY KEY, channel TEXT NOT NULL, ts TEXT NOT NULL, thread_ts TEXT NOT NULL, user TEXT NOT NULL,
        text TEXT NOT NULL, answered INTEGER NOT NULL DEFAULT 0, UNIQUE (channel, ts)
    )""")
    db.execute("CREATE INDEX inbox_by_thread ON inbox (channel, thread_ts)")
    db.execute("CREATE INDEX inbox_unanswered ON inbox (ts) WHERE NOT answered")
    db.execute("""CREATE TABLE outbox (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, channel TEXT NOT NULL, thread_ts TEXT, message TEXT NOT NULL,
        fallback TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'pending', may_be_posted INTEGER NOT NULL DEFAULT 0,
        attempts INTEGER NOT NULL DEFAULT 0, not_before REAL NOT NULL DEFAULT 0, error TEXT
    )""")
    db.execute("CREATE INDEX outbox_pending ON outbox (id) WHERE state = 'pending'")
    db.execute("""CREATE TABLE posts (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, lane TEXT NOT NULL, channel TEXT NOT NULL, thread_ts TEXT,
        post TEXT NOT NULL, conversation TEXT, queued_at REAL NOT NULL, state TEXT NOT NULL DEFAULT 'pending', ts TEXT,
        error TEXT
    )""")
