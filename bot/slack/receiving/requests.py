"""What a payload from Slack asks of the bot, if anything."""

import re
import time
from typing import Any, Literal

from pydantic import BaseModel

Json = dict[str, Any]

_WRITTEN_BY_PEOPLE = (None, "thread_broadcast", "file_share")


class Request(BaseModel):
    kind: Literal["message", "click", "command", "home"]
    key: str  # the same in every delivery
    user: str
    channel: str
    ts: str
    thread_ts: str | None = None
    text: str = ""  # a message's or a command's as Slack encoded it, or a button's value
    is_addressed: bool = True
    is_marked_external: bool = False
    file_ids: list[str] = []
    action_id: str = ""
    label: str = ""
    origin: str = ""  # the key of the post that holds the button
    response_url: str | None = None

    @property
    def lane(self) -> str:
        return f"{self.channel}:{self.thread_ts or self.key}"

    @property
    def is_in_thread(self) -> bool:
        return self.thread_ts not in (None, self.ts)


def request_in(body: Json, bot_user: str) -> Request | None:
    if body.get("type") == "block_actions":
        return _click(body)
    if "command" in body:
        return _command(body)
    event = body.get("event", {})
    if event.get("type") == "app_home_opened" and event.get("tab") == "home":
        user, ts = event["user"], event["event_ts"]
        return Request(kind="home", key=f"home:{user}:{ts}", user=user, channel=event["channel"], ts=ts)
    if event.get("type") in ("message", "app_mention"):
        return _message(event, bot_user, is_marked_external=bool(body.get("is_ext_shared_channel")))
    return None


def _message(event: Json, bot_user: str, *, is_marked_external: bool) -> Request | None:
    """None for bots, edits and joins, and for talk that is plainly meant for someone else."""
    is_a_persons = event.get("user") not in (None, bot_user, "USLACKBOT") and not event.get("bot_id")
    if not is_a_persons or event.get("subtype") not in _WRITTEN_BY_PEOPLE or event.get("edited"):
        return None
    text, files = event.get("text") or "", event.get("files") or []
    mentions_bot = event["type"] == "app_mention" or bot_user in re.findall(r"<@(\w+)", text)
    is_addressed = mentions_bot or event.get("channel_type") == "im"
    calls_others = re.search(r"<@|<!(?:here|channel|everyone|subteam)", text)
    if not is_addressed and (calls_others or files or not text or "thread_ts" not in event):
        return None
    return Request(
        kind="message",
        key=f"{event['channel']}:{event['ts']}",  # a mention comes as two events, which share only this
        user=event["user"],
        channel=event["channel"],
        ts=event["ts"],
        thread_ts=event.get("thread_ts") or event["ts"],
        text=text,
        is_addressed=is_addressed,
        is_marked_external=is_marked_external,
        file_ids=[file["id"] for file in files],
    )


def _click(body: Json) -> Request | None:
    action, message = body["actions"][0], body.get("message")
    if not message or "value" not in action:
        return None
    user, channel = body["user"]["id"], body["channel"]["id"]
    return Request(
        kind="click",
        key=f"{channel}:{action['action_ts']}:{user}",
        user=user,
        channel=channel,
        ts=action["action_ts"],
        thread_ts=message.get("thread_ts") or message["ts"],
        text=action["value"],
        action_id=action["action_id"],
        label=action.get("text", {}).get("text", ""),
        origin=action.get("block_id", "").partition(" ")[0],
    )


def _command(body: Json) -> Request:
    return Request(
        kind="command",
        key=f"command:{body['trigger_id']}",
        user=body["user_id"],
        channel=body["channel_id"],
        ts=f"{time.time():.6f}",
        text=body.get("text", ""),
        response_url=body["response_url"],
    )
