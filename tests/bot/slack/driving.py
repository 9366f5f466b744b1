"""Talking to a running bot, and knowing when it has finished."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from tests.support.slack.fake import FakeSlack
from tests.support.slack.waiting import wait_until

Json = dict[str, Any]


class Driven:
    slack: FakeSlack
    data_dir: Path

    def ask(self, typed: str, **place: Any) -> tuple[Json, Json]:
        """The message that was typed, and the one reply that it got."""
        message = self.slack.say(typed, **place)
        (reply,) = self.posts_after(message["ts"])
        return message, reply

    def click(self, message: Json, label: str, **who: str) -> Json:
        """The one reply that the click got."""
        envelope = self.slack.click(message, label, **who)
        (reply,) = self.posts_after(envelope.payload["actions"][0]["action_ts"])
        return reply

    def posts_after(self, ts: str = "") -> list[Json]:
        """The bot's messages, without its files, once it has finished."""
        self.settle()
        return [post for post in self.slack.workspace.bot_posts() if post["ts"] > ts and "files" not in post]

    def settle(self, seconds: float = 120) -> None:
        """Returns when the bot has nothing left to do, so that a count of its replies is final."""
        route = self.slack.route

        def is_idle() -> bool:
            sent = len(route.envelopes)
            return not route.unacked and not self._backlog() and len(route.envelopes) == sent

        wait_until(is_idle, "the bot to finish its work", seconds)

    def database(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.data_dir / "state.db", timeout=30))

    def _backlog(self) -> int:
        sql = """SELECT (SELECT count(*) FROM inbox WHERE state = 'pending') + count(*)
                 FROM outbox WHERE state = 'pending'"""
        with self.database() as db:
            return int(db.execute(sql).fetchone()[0])
