"""The Web API's methods."""

import json
import re
from collections.abc import Callable
from typing import Any

from tests.support.slack.limits import LONGEST_POSTED_TEXT, check_message
from tests.support.slack.refusal import RefusalError, require
from tests.support.slack.workspace import APP, BOT_ID, BOT_USER, TEAM, Workspace

Json = dict[str, Any]

BOT_TOKEN, APP_TOKEN = "xoxb-loopback-bot-secret", "xapp-loopback-app-secret"
PAGE_SIZE = 2  # Slack's pages can be shorter than was asked for

_KEPT = ("text", "blocks", "mrkdwn", "parse", "link_names")


class Methods:
    def __init__(self, workspace: Workspace, new_socket_url: Callable[[], str]) -> None:
        self._workspace = workspace
        self._methods: dict[str, Callable[[Json], Json]] = {
            "apps.connections.open": lambda _: {"url": new_socket_url()},
            "auth.test": lambda _: {"team_id": TEAM, "user": "modembot", "user_id": BOT_USER, "bot_id": BOT_ID},
            "chat.postMessage": self._post,
            "chat.update": self._update,
            "conversations.replies": self._replies,
        }

    def call(self, method: str, token: str, arguments: Json) -> Json:
        try:
            require(method in self._methods, "unknown_method")
            require(token, "not_authed")
            require(token in (BOT_TOKEN, APP_TOKEN), "invalid_auth")
            require((token == APP_TOKEN) == (method == "apps.connections.open"), "not_allowed_token_type")
            return {"ok": True} | self._methods[method](arguments)
        except RefusalError as refusal:
            return {"ok": False, "error": refusal.error, "response_metadata": {"messages": [str(refusal)]}}

    def _post(self, arguments: Json) -> Json:
        channel = self._channel(arguments, "chat:write")
        content, warnings = _content(arguments, is_update=False)
        if "thread_ts" in arguments:
            # Slack is more lenient, and puts such a post where nobody expects it.
            parent = self._workspace.find(channel, arguments["thread_ts"])
            require(parent and "thread_ts" not in parent, "invalid_thread_ts")
            content["thread_ts"] = arguments["thread_ts"]
        sender = {"channel": channel, "user": BOT_USER, "bot_id": BOT_ID, "app_id": APP}
        message = self._workspace.add({"text": ""} | content | sender)
        return {"channel": channel, "ts": message["ts"], "message": message} | warnings

    def _update(self, arguments: Json) -> Json:
        channel = self._channel(arguments, "chat:write")
        message = self._workspace.find(channel, arguments.get("ts")) or {}
        require(message, "message_not_found")
        require(message.get("bot_id") == BOT_ID, "cant_update_message")
        content, warnings = _content(arguments, is_update=True)
        self._workspace.change(message, content)
        return {"channel": channel, "ts": message["ts"]} | warnings

    def _replies(self, arguments: Json) -> Json:
        self._workspace.require_member(arguments.get("channel"))
        channel = self._channel(arguments, self._workspace.history_scope(arguments["channel"]))
        first = self._workspace.find(channel, arguments.get("ts")) or {}
        require(first, "thread_not_found")
        thread = [first, *self._workspace.replies(channel, first["ts"])]
        cursor = re.fullmatch(r"from:(\d+)", arguments.get("cursor") or "from:0")
        require(cursor, "invalid_cursor")
        start = int(cursor[1]) if cursor else 0
        end = start + min(PAGE_SIZE, int(arguments.get("limit", 1000)))
        hidden = (
            {"channel"} if arguments.get("include_all_metadata") in (True, "1", "true") else {"channel", "metadata"}
        )
        return {
            "messages": [{key: message[key] for key in message.keys() - hidden} for message in thread[start:end]],
            "has_more": end < len(thread),
            "response_metadata": {"next_cursor": f"from:{end}" if end < len(thread) else ""},
        }

    def _channel(self, arguments: Json, scope: str) -> str:
        require(scope in self._workspace.scopes, "missing_scope", scope)
        self._workspace.require_member(arguments.get("channel"))
        return str(arguments["channel"])


def _content(arguments: Json, *, is_update: bool) -> tuple[Json, Json]:
    """What is kept of a message, and any warning about the rest."""
    arguments = arguments | {
        key: json.loads(arguments[key]) for key in ("blocks", "metadata") if isinstance(arguments.get(key), str)
    }
    check_message(arguments, is_update=is_update)
    content = {key: arguments[key] for key in _KEPT if key in arguments}
    if "text" in content:
        content["text"] = content["text"][:LONGEST_POSTED_TEXT]
    if metadata := arguments.get("metadata"):
        has_type = re.fullmatch(r"[A-Za-z0-9_-]+", metadata.get("event_type", ""))
        if not has_type or not isinstance(metadata.get("event_payload"), dict):
            return content, {"warning": "invalid_metadata_format"}
        content["metadata"] = metadata
    return content, {}
