"""The bot in Socket Mode: Bolt fills the inbox, workers answer, and the outbox posts."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import SecretStr
from slack_bolt import App, BoltContext
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.service import AskRequest, Service
from bot.slack.events import Incoming, addresses_bot, mentioned, message_in
from bot.slack.inbox import Inbox
from bot.slack.outbox import Outbox
from bot.views.slack import as_slack_message, as_slack_text
from config.errors import UserError
from config.settings import Settings
from orchestration.answer import Answer

_WORKERS = 8
_API_TIMEOUT = 15

log = logging.getLogger(__name__)


def tokens(settings: Settings) -> tuple[str, str]:
    def checked(name: str, secret: SecretStr | None, prefix: str, where: str) -> str:
        token = secret.get_secret_value().strip() if secret else ""
        if not token.startswith(prefix) or not token.isascii() or not token.isprintable():
            fault = f"is not a token that starts with {prefix}" if token else "is not set"
            raise UserError(f"{name} {fault}. Copy it from your Slack app's {where} page; docs/slack.md has the steps.")
        return token

    return (
        checked("SLACK_BOT_TOKEN", settings.slack_bot_token, "xoxb-", "OAuth & Permissions"),
        checked("SLACK_APP_TOKEN", settings.slack_app_token, "xapp-", "Basic Information"),
    )


@contextmanager
def _explained(token_name: str) -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        reason = str(error.response.get("error"))[:60]
        raise UserError(
            f"Slack refused {token_name} ({reason}). Copy it again from your Slack app's settings."
        ) from None
    except (OSError, ValueError) as error:
        raise UserError(f"Can't reach Slack ({error}). Check the network and MODEMBOT_SLACK_API_URL.") from None


class SlackServer:
    def __init__(self, service: Service) -> None:
        bot_token, self._app_token = tokens(service.settings)
        url = service.settings.slack_api_url.rstrip("/") + "/"
        self._service = service
        self._client = WebClient(bot_token, base_url=url, timeout=_API_TIMEOUT, retry_handlers=[])
        self._inbox = Inbox(service.folder)
        self._outbox = Outbox(service.folder, self._client)

    def run(self, stop: threading.Event) -> None:
        handler = self._connect()
        threads = [threading.Thread(target=self._work, name=f"worker-{number}") for number in range(_WORKERS)]
        threads.append(threading.Thread(target=self._outbox.deliver_until_closed, name="outbox"))
        for thread in threads:
            thread.start()
        log.info("Connected to Slack.")
        try:
            stop.wait()
        finally:
            handler.close()  # type: ignore[no-untyped-call]
            self._inbox.close()
            self._outbox.close()
            for thread in threads:
                thread.join()

    def _connect(self) -> SocketModeHandler:
        bolt_log = logging.getLogger("slack_bolt")
        bolt_log.setLevel(logging.ERROR)
        with _explained("SLACK_BOT_TOKEN"):
            self._client.auth_test()
            app = App(client=self._client, logger=bolt_log)
        app.use(self._store_before_ack)
        for event in ("message", "app_mention"):
            app.event(event)(lambda: None)  # an event with no listener is never acknowledged
        # One thread, so that messages reach the inbox in the order in which they came.
        handler = SocketModeHandler(app, self._app_token, concurrency=1)
        try:
            with _explained("SLACK_APP_TOKEN"):
                handler.connect()  # type: ignore[no-untyped-call]
        except UserError:
            handler.close()  # type: ignore[no-untyped-call]
            raise
        return handler

    def _store_before_ack(self, body: dict[str, Any], context: BoltContext, next_: Callable[[], None]) -> None:
        """Global middleware, because listeners run only after the ack. If this fails, Slack sends the event again."""
        event, bot_user = body.get("event", {}), context.bot_user_id or ""
        message = message_in(event, bot_user)
        if message and (addresses_bot(event, bot_user) or (not mentioned(event) and self._inbox.has_thread(message))):
            self._inbox.add(message)
        next_()

    def _work(self) -> None:
        while message := self._inbox.claim():
            try:
                answer = self._answer(message)
                with self._inbox.answering(message) as db:
                    self._outbox.add(
                        db,
                        message.key,
                        message.channel,
                        message.thread_ts,
                        as_slack_message(answer),
                        as_slack_text(answer),
                    )
                self._outbox.wake()
            except Exception:
                log.exception("Couldn't store the reply to %s, and will try again", message.key)
                time.sleep(5)
            finally:
                self._inbox.release(message)

    def _answer(self, message: Incoming) -> Answer:
        try:
            return self._service.ask(
                AskRequest(question=message.text, thread=message.thread, message_id=message.key, asker=message.user)
            )
        except Exception:
            log.exception("Couldn't answer %s", message.key)
            return Answer(
                status="failed", headline="I couldn't answer that because of an internal error. It is in my log."
            )
