"""Replies, stored until Slack has them, and posted once each."""

import json
import logging
import threading
import time
from http.client import HTTPException
from typing import Any, NamedTuple

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from sqlite_utils import Database

from bot.slack.refusals import is_outage, reason_for
from bot.slack.tables import migrations
from config.data_folder import DataFolder

Post = dict[str, Any]

_EVENT_TYPE = "modembot_reply"
_BAD_BLOCKS = {"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long"}
# An administrator can mend these without the question being asked again.
_BAD_TOKEN = {"invalid_auth", "token_revoked", "token_expired", "account_inactive"}
_FIRST_RETRY, _LONGEST_RETRY = 0.5, 300

log = logging.getLogger(__name__)


class Reply(NamedTuple):
    message: dict[str, Any]
    fallback: dict[str, Any]  # sent if Slack refuses the message's blocks


class Outbox:
    def __init__(self, folder: DataFolder, client: WebClient) -> None:
        """The client must not retry by itself: a post whose reply was lost would be sent twice."""
        self._folder = folder
        self._client = client
        self._woken = threading.Event()
        self._is_closed = False
        self._rate_limited_until = 0.0
        folder.migrate(migrations)

    def add(self, db: Database, key: str, channel: str, thread_ts: str, reply: Reply) -> None:
        """Joins the caller's transaction. Call `wake` once that has committed."""
        sql = "INSERT OR IGNORE INTO outbox (key, channel, thread_ts, message, fallback) VALUES (?, ?, ?, ?, ?)"
        db.execute(sql, [key, channel, thread_ts, json.dumps(reply.message), json.dumps(reply.fallback)])

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._is_closed = True
        self.wake()

    def deliver_until_closed(self) -> None:
        # Only the oldest reply of each thread is due, so that a retry never lets a later one overtake it.
        sql = """SELECT * FROM outbox WHERE id IN (
                     SELECT min(id) FROM outbox WHERE state = 'pending' GROUP BY channel, thread_ts
                 ) ORDER BY not_before, id LIMIT 1"""
        while not self._is_closed:
            self._woken.clear()
            try:
                post = next(iter(list(self._folder.db.query(sql))), None)
                delay = max(post["not_before"], self._rate_limited_until) - time.time() if post else None
                if post and delay is not None and delay <= 0:
                    self._attempt(post)
                elif not self._is_closed:
                    self._woken.wait(delay)
            except Exception:
                log.exception("The outbox failed, and will try again")
                self._woken.wait(5)

    def _attempt(self, post: Post) -> None:
        try:
            if not (post["may_be_posted"] and self._is_in_thread(post)):
                self._update(post, may_be_posted=1)
                self._client.chat_postMessage(
                    channel=post["channel"],
                    thread_ts=post["thread_ts"],
                    metadata={"event_type": _EVENT_TYPE, "event_payload": {"key": post["key"]}},
                    unfurl_links=False,
                    unfurl_media=False,
                    **json.loads(post["message"]),
                )
            self._update(post, state="sent", message="{}", fallback="{}", error=None)
        except SlackApiError as error:
            self._handle_refusal(post, error)
        except (OSError, HTTPException) as error:
            self._retry(post, type(error).__name__)

    def _handle_refusal(self, post: Post, error: SlackApiError) -> None:
        reason = reason_for(error)
        if error.response.status_code == 429:
            seconds = str(error.response.headers.get("retry-after", ""))
            self._rate_limited_until = time.time() + (int(seconds) if seconds.isdecimal() else 1)
            self._update(post, may_be_posted=post["may_be_posted"])  # as it was: this attempt posted nothing
        elif is_outage(error) or reason in _BAD_TOKEN:
            self._retry(post, reason)
        elif reason in _BAD_BLOCKS and post["message"] != post["fallback"]:
            log.warning("Slack refused the blocks of the reply to %s (%s). Sending plain text.", post["key"], reason)
            self._update(post, message=post["fallback"], may_be_posted=0)
        else:
            log.error("Slack refused the reply to %s (%s). Check that the bot may post there.", post["key"], reason)
            self._update(post, state="failed", error=reason)

    def _retry(self, post: Post, reason: str) -> None:
        delay = min(_LONGEST_RETRY, _FIRST_RETRY * 2 ** min(post["attempts"], 20))
        log.warning("Posting the reply to %s failed (%s). Trying again in %g s.", post["key"], reason, delay)
        self._update(post, attempts=post["attempts"] + 1, not_before=time.time() + delay, error=reason)

    def _is_in_thread(self, post: Post) -> bool:
        """Slack has no idempotency key, so each reply carries ours in its metadata."""
        pages = self._client.conversations_replies(
            channel=post["channel"], ts=post["thread_ts"], include_all_metadata=True
        )
        return any(
            message.get("bot_id") and message.get("metadata", {}).get("event_payload", {}).get("key") == post["key"]
            for page in pages
            for message in page["messages"]
        )

    def _update(self, post: Post, **changes: Any) -> None:
        with self._folder.transaction() as db:
            db.table("outbox").update(post["id"], changes)
