"""Channels and their messages, and the events that the app's manifest entitles it to."""

import itertools
import threading
from collections.abc import Callable
from typing import Any

from tests.support.slack.refusal import require

Json = dict[str, Any]

TEAM, APP, BOT_USER, BOT_ID = "T0PLANT", "A0MODEMBOT", "U0MODEMBOT", "B0MODEMBOT"
USER_IDS = {"modembot": BOT_USER, "operator": "U0OPERATOR", "colleague": "U0COLLEAGUE"}
CHANNEL, PRIVATE_CHANNEL, DM, GROUP_DM, CHANNEL_WITHOUT_BOT = "C0NOC", "C0PRIVATE", "D0ANA", "G0THREE", "C0ELSEWHERE"

_CHANNEL_TYPES = {CHANNEL: "channel", PRIVATE_CHANNEL: "group", DM: "im", GROUP_DM: "mpim"}
_SCOPE_STEMS = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}
_EVENT_SCOPES = {"app_mention": "app_mentions:read"} | {
    f"message.{stem}": f"{stem}:history" for stem in _SCOPE_STEMS.values()
}


class Workspace:
    def __init__(self, manifest: Json, deliver: Callable[[Json], object]) -> None:
        self.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
        self._subscriptions = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        for event in self._subscriptions:
            require(_EVENT_SCOPES.get(event) in self.scopes, "invalid_manifest", f"{event} lacks its scope")
        require(manifest["settings"].get("socket_mode_enabled"), "invalid_manifest", "events need a request URL")
        home = manifest["features"].get("app_home", {})
        self._takes_dms = home.get("messages_tab_enabled") and not home.get("messages_tab_read_only_enabled", True)
        self._deliver = deliver
        self._messages: list[Json] = []
        self._ticks = itertools.count(1)
        self._lock = threading.RLock()

    def require_member(self, channel: str | None) -> None:
        require(channel != CHANNEL_WITHOUT_BOT, "not_in_channel")
        require(channel in _CHANNEL_TYPES, "channel_not_found")

    def history_scope(self, channel: str) -> str:
        return f"{_SCOPE_STEMS[_CHANNEL_TYPES[channel]]}:history"

    def find(self, channel: str, ts: object) -> Json | None:
        return next((m for m in self._messages if (m["channel"], m["ts"]) == (channel, ts)), None)

    def replies(self, channel: str, thread_ts: str) -> list[Json]:
        return [m for m in self._messages if (m["channel"], m.get("thread_ts")) == (channel, thread_ts)]

    def bot_posts(self) -> list[Json]:
        return [message for message in self._messages if message.get("bot_id") == BOT_ID]

    def add(self, fields: Json) -> Json:
        require(fields["channel"] != DM or self._takes_dms, "messages_tab_disabled")
        with self._lock:
            message = {"type": "message", "ts": self._next_ts(), **fields}
            self._messages.append(message)
            self.announce(message)
            if parent := self.find(message["channel"], message.get("thread_ts")):
                self._announce_change(parent, parent)  # Slack does so for thread activity, with the text unchanged
        return message

    def change(self, message: Json, changes: Json) -> None:
        with self._lock:
            previous = dict(message)
            message.update(changes, edited={"user": message["user"], "ts": self._next_ts()})
            self._announce_change(message, previous)
            self._announce_mention(message)

    def announce(self, message: Json) -> None:
        """A mention comes as two events, in either order."""
        announcers = [self._announce_message, self._announce_mention]
        for announcer in announcers if next(self._ticks) % 3 else reversed(announcers):
            announcer(message)

    def _announce_change(self, message: Json, previous: Json) -> None:
        change = {"subtype": "message_changed", "hidden": True, "message": message, "previous_message": previous}
        self._announce_message({"type": "message", "channel": message["channel"], "ts": self._next_ts(), **change})

    def _announce_message(self, message: Json) -> None:
        channel_type = _CHANNEL_TYPES.get(message["channel"])
        if channel_type and f"message.{_SCOPE_STEMS[channel_type]}" in self._subscriptions:
            self._deliver(message | {"channel_type": channel_type, "event_ts": message["ts"]})

    def _announce_mention(self, message: Json) -> None:
        is_heard = _CHANNEL_TYPES.get(message["channel"], "im") != "im" and "app_mention" in self._subscriptions
        if is_heard and f"<@{BOT_USER}>" in message["text"]:
            self._deliver(message | {"type": "app_mention", "event_ts": message["ts"]})

    def _next_ts(self) -> str:
        """Ends in zeros, which a reader that takes it for a number would lose."""
        return f"{1_780_000_000 + next(self._ticks)}.000100"
