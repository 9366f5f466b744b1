"""The calls that deliver a parcel. Each may be repeated after a crash or a lost reply, and takes effect once."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from slack_sdk import WebClient

from bot.slack.connection import API_TIMEOUT, is_slacks
from bot.slack.failures import CallFailedError, calling_slack
from bot.slack.sending.messages import message_for
from bot.slack.sending.outbox import Outbox, Parcel
from bot.views.attachments import Attachment

Json = dict[str, Any]

_EVENT_TYPE = "modembot_reply"
_CLOCK_SKEW = 600


class Calls:
    def __init__(self, client: WebClient, outbox: Outbox, on_posted: Callable[[float], None]) -> None:
        self._client = client
        self._outbox = outbox
        self._on_posted = on_posted

    def post(self, parcel: Parcel) -> None:
        """Slack has no idempotency key, so each message carries ours in its metadata, where it can be looked for."""
        metadata = {"event_type": _EVENT_TYPE, "event_payload": {"key": parcel.key}}
        ts = self._find(parcel, parcel.thread_ts, lambda message: _has_key(message, parcel.key))
        if not ts and not self._outbox.is_withdrawn(parcel):
            message, started = message_for(parcel), time.monotonic()
            with self._attempt(parcel):
                ts = self._client.chat_postMessage(
                    channel=parcel.channel,
                    thread_ts=parcel.thread_ts,
                    metadata=metadata,
                    unfurl_links=False,
                    unfurl_media=False,
                    **message,
                )["ts"]
            self._on_posted(started)
        self._outbox.change(parcel, ts=ts, may_have_arrived=False, attempts=0)

    def upload(self, parcel: Parcel, attachment: Attachment, thread_ts: str) -> None:
        """One file can't be shared twice, so its id is stored before it is shared, and no second copy is made."""
        if self._find(parcel, thread_ts, lambda message: _has_file(message, parcel.file_id)):
            return
        file_id, is_repeat = parcel.file_id or self._store_file(parcel, attachment), parcel.may_have_arrived
        try:
            with self._attempt(parcel):
                files: list[Json] = [{"id": file_id, "title": attachment.title}]
                self._client.files_completeUploadExternal(files=files, channel_id=parcel.channel, thread_ts=thread_ts)
        except CallFailedError as failure:
            if failure.reason == "file_not_found" and parcel.attempts < 10:  # it expired while Slack was away
                self._outbox.change(parcel, file_id=None, may_have_arrived=False)
                raise CallFailedError(failure.reason) from None
            if not (is_repeat and failure.is_lasting):  # else the first call worked, and the file is not shown yet
                raise

    def update(self, parcel: Parcel, ts: str) -> None:
        message: Json = {"blocks": [], **message_for(parcel)}  # without the empty list, Slack keeps the old blocks
        with calling_slack():
            self._client.chat_update(channel=parcel.channel, ts=ts, **message)

    def delete(self, parcel: Parcel, ts: str) -> None:
        try:
            with calling_slack():
                self._client.chat_delete(channel=parcel.channel, ts=ts)
        except CallFailedError as failure:
            if failure.reason != "message_not_found":
                raise

    def whisper(self, parcel: Parcel) -> None:
        """Only its owner sees it. It can't be looked for, so after a lost reply it may be shown twice."""
        url, message = parcel.post.response_url, message_for(parcel)
        with calling_slack():
            if url and is_slacks(url, "hooks", self._client):
                httpx.post(url, json=message | {"response_type": "ephemeral"}, timeout=API_TIMEOUT).raise_for_status()
            else:
                user = parcel.post.owner or ""
                self._client.chat_postEphemeral(
                    channel=parcel.channel, user=user, thread_ts=parcel.thread_ts, **message
                )

    def _store_file(self, parcel: Parcel, attachment: Attachment) -> str:
        with calling_slack():
            slot = self._client.files_getUploadURLExternal(filename=attachment.filename, length=len(attachment.content))
            httpx.post(slot["upload_url"], content=attachment.content, timeout=API_TIMEOUT).raise_for_status()
        self._outbox.change(parcel, file_id=slot["file_id"])
        return str(slot["file_id"])

    @contextmanager
    def _attempt(self, parcel: Parcel) -> Iterator[None]:
        """Records the doubt first, and takes it back only if Slack says that it did nothing."""
        earlier_doubt = parcel.may_have_arrived
        self._outbox.change(parcel, may_have_arrived=True)
        try:
            with calling_slack():
                yield
        except CallFailedError as failure:
            if failure.is_verdict or failure.retry_after is not None:
                self._outbox.change(parcel, may_have_arrived=earlier_doubt)
            raise

    def _find(self, parcel: Parcel, thread_ts: str | None, is_it: Callable[[Json], bool]) -> str | None:
        """The message that an attempt in doubt left behind. Where Slack won't say, twice is better than never."""
        if not parcel.may_have_arrived:
            return None
        try:
            return next((message["ts"] for message in self._recent_messages(parcel, thread_ts) if is_it(message)), None)
        except CallFailedError as failure:
            if failure.is_lasting:
                return None
            raise

    def _recent_messages(self, parcel: Parcel, thread_ts: str | None) -> Iterator[Json]:
        """As few pages as will do, since each can fail. The SDK's own paging mishandles an error page."""
        oldest = self._outbox.latest_ts(parcel.lane) or f"{parcel.queued_at - _CLOCK_SKEW:.6f}"
        asked: Json = {"channel": parcel.channel, "oldest": oldest, "include_all_metadata": True}
        while asked.get("cursor") != "":
            with calling_slack():
                if thread_ts:
                    page = self._client.conversations_replies(ts=thread_ts, **asked)
                else:
                    page = self._client.conversations_history(**asked)
            yield from page["messages"]
            asked["cursor"] = (page["response_metadata"] or {}).get("next_cursor") or ""


def _has_key(message: Json, key: str) -> bool:
    return message.get("metadata", {}).get("event_payload", {}).get("key") == key and "bot_id" in message


def _has_file(message: Json, file_id: str | None) -> bool:
    return any(file.get("id") == file_id for file in message.get("files", []))
