"""Which Slack events are messages to the bot, and what their authors typed."""

import re
from dataclasses import dataclass
from typing import Any

_QUESTION_SUBTYPES = (None, "thread_broadcast", "file_share")
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# Bounded, or a long message full of asterisks would hold up every ack for seconds.
_EMPHASIS = re.compile(r"(?<![\w\"])([*_~])(\S(?:[^\n]{0,300}?\S)??)\1(?![\w\"])")


@dataclass(frozen=True)
class Incoming:
    channel: str
    ts: str
    thread_ts: str
    user: str
    text: str

    @property
    def key(self) -> str:
        return f"{self.channel}:{self.ts}"

    @property
    def thread(self) -> str:
        return f"slack:{self.channel}:{self.thread_ts}"


def message_in(event: dict[str, Any], bot_user: str) -> Incoming | None:
    """None for bots, edits, joins and the like."""
    is_message = event.get("type") in ("message", "app_mention") and event.get("subtype") in _QUESTION_SUBTYPES
    if not is_message or event.get("bot_id") or event.get("edited") or event.get("user") in (None, bot_user):
        return None
    ts = event["ts"]
    return Incoming(
        event["channel"], ts, event.get("thread_ts") or ts, event["user"], as_typed(event.get("text") or "")
    )


def addresses_bot(event: dict[str, Any], bot_user: str) -> bool:
    mentioned = re.findall(r"<@(\w+)", event.get("text") or "")
    return event["type"] == "app_mention" or event.get("channel_type") == "im" or bot_user in mentioned


def addresses_others(event: dict[str, Any]) -> bool:
    """For a message that doesn't address the bot: whether it calls a person, a group or the channel."""
    return bool(re.search(r"<@|<!(?:here|channel|everyone|subteam)", event.get("text") or ""))


def as_typed(text: str) -> str:
    def label(token: re.Match[str]) -> str:
        target, shown = token.groups()
        if target in ("!here", "!channel", "!everyone") and text.count('"', 0, token.start()) % 2:
            return f"@{target[1:]}"  # in quotes, it is text to search for
        return "" if target[:1] in "@!#" else shown or re.sub(r"^(?:mailto|tel):", "", target)

    text = _EMPHASIS.sub(r"\2", _TOKEN.sub(label, text))
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()
