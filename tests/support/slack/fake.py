"""The stand-in as a test sees it: people type, faults happen, and the bot's posts can be read."""

from typing import Any, Self

import yaml

from config.knowledge import shipped_text
from tests.support.slack.markup import encoded
from tests.support.slack.methods import Methods
from tests.support.slack.socket_mode import Envelope, SocketMode
from tests.support.slack.web_api import Call, Fault, WebApi
from tests.support.slack.workspace import BOT_ID, CHANNEL, TEAM, USER_IDS, Workspace

Json = dict[str, Any]


def shipped_manifest() -> Json:
    return dict(yaml.safe_load(shipped_text("slack_manifest.yaml")))


class FakeSlack:
    def __init__(self, manifest: Json | None = None) -> None:
        self.workspace = Workspace(manifest or shipped_manifest(), lambda event: self.socket.deliver(event))
        self.socket = SocketMode()
        self.api = WebApi(Methods(self.workspace, self.socket.new_url))

    def say(self, typed: str, *, channel: str = CHANNEL, under: Json | None = None, **fields: Any) -> Json:
        """An operator types a message, in the thread of `under` if that is given."""
        place = {"channel": under["channel"], "thread_ts": under["ts"]} if under else {"channel": channel}
        message = {"user": USER_IDS["operator"], "team": TEAM, "text": encoded(typed, USER_IDS)}
        return self.workspace.add(message | place | fields)

    def edit(self, message: Json, typed: str) -> None:
        self.workspace.change(message, {"text": encoded(typed, USER_IDS)})

    def fail(self, method: str, *faults: Fault) -> None:
        """The next calls of the method meet these faults, one each."""
        self.api.faults[method].extend(faults)

    def bot_replies(self, parent: Json) -> list[Json]:
        replies = self.workspace.replies(parent["channel"], parent["ts"])
        return [reply for reply in replies if reply.get("bot_id") == BOT_ID]

    def envelopes_for(self, message: Json) -> list[Envelope]:
        return [envelope for envelope in self.socket.envelopes if envelope.payload["event"]["ts"] == message["ts"]]

    def posts_tried(self, parent: Json) -> list[Call]:
        posts = (call for call in self.api.calls if call.method == "chat.postMessage")
        return [call for call in posts if call.arguments.get("thread_ts") == parent["ts"]]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()
        self.api.close()
