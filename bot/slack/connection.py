"""The link to Slack: its tokens, and a Socket Mode connection that is kept open."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from typing import Any

from pydantic import SecretStr
from slack_bolt import App, BoltContext
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.error import BoltError
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientNotConnectedError

from bot.slack.refusals import is_outage, reason_for
from config.errors import UserError
from config.settings import Settings

EventSink = Callable[[dict[str, Any], str], None]  # takes an event, and the bot's own user id

_API_TIMEOUT = 15
_PROBE_SECONDS = 2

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


class Connection:
    def __init__(self, settings: Settings) -> None:
        bot_token, self._app_token = tokens(settings)
        self.client = WebClient(
            bot_token,
            base_url=settings.slack_api_url.rstrip("/") + "/",
            timeout=_API_TIMEOUT,
            retry_handlers=[],
            logger=_sdk_log("web", logging.CRITICAL),  # each failure is raised too, and explained by its caller
        )

    def open(self, store: EventSink) -> None:
        """An event is acknowledged only once `store` has returned."""
        socket_log = _sdk_log("socket", logging.CRITICAL)  # a failure to start is told once, below
        socket_log.addFilter(_is_not_a_lost_ack)
        # One thread, so that events are stored in the order in which they came.
        self._socket = SocketModeHandler(self._app(store), self._app_token, socket_log, concurrency=1).client
        try:
            with _explained("SLACK_APP_TOKEN"):
                self._socket.connect()
            if not self._socket.is_connected():  # the SDK doesn't raise for this
                raise UserError(
                    "Slack accepted the tokens, but its WebSocket didn't open. "
                    "Check that your firewall or proxy allows WebSockets to slack.com and its subdomains."
                )
        except UserError:
            self.close()
            raise
        socket_log.setLevel(logging.ERROR)

    def keep_open_until(self, stop: threading.Event) -> None:
        """Left alone, the SDK spins for a minute on a socket that ended without a closing frame."""
        was_alive = True
        while not stop.wait(_PROBE_SECONDS):
            is_alive = self._probe()
            if was_alive and not is_alive:
                log.warning("Lost the connection to Slack. Reconnecting.")
                try:
                    self._socket.connect_to_new_endpoint()
                except (SlackApiError, OSError, HTTPException) as error:
                    reason = reason_for(error) if isinstance(error, SlackApiError) else error
                    log.warning("Couldn't reconnect (%s). Trying again every %g s.", reason, self._socket.ping_interval)
            elif is_alive and not was_alive:
                log.info("Connected to Slack again.")
            was_alive = is_alive

    def close(self) -> None:
        self._socket.close()

    def _probe(self) -> bool:
        if session := self._socket.current_session:
            try:
                session.ping(b"probe")
            except OSError:
                session.close()
        return self._socket.is_connected()

    def _app(self, store: EventSink) -> App:
        os.environ.pop("SLACK_CLIENT_SECRET", None)  # with it, Bolt would switch to OAuth and ignore our token
        with _explained("SLACK_BOT_TOKEN"):
            app = App(client=self.client, logger=_sdk_log("bolt", logging.ERROR))

        # Global middleware, because listeners run only after the ack. If this fails, Slack sends the event again.
        def store_before_ack(body: dict[str, Any], context: BoltContext, next_: Callable[[], None]) -> None:
            store(body.get("event", {}), context.bot_user_id or "")
            next_()

        app.use(store_before_ack)
        for event in ("message", "app_mention"):
            app.event(event)(lambda: None)  # an event with no listener is never acknowledged
        return app


def _sdk_log(part: str, level: int) -> logging.Logger:
    logger = logging.getLogger(f"slack.{part}")
    logger.setLevel(level)
    return logger


def _is_not_a_lost_ack(record: logging.LogRecord) -> bool:
    """A socket may close between storing an event and acknowledging it. Slack resends it, and the inbox drops that."""
    return not isinstance(record.exc_info[1] if record.exc_info else None, SlackClientNotConnectedError)


@contextmanager
def _explained(token_name: str) -> Iterator[None]:
    try:
        yield
    except (BoltError, SlackApiError, OSError, HTTPException, ValueError) as error:
        cause = error.__context__ if isinstance(error, BoltError) else error  # Bolt wraps auth.test's refusal
        reason = reason_for(cause) if isinstance(cause, SlackApiError) else cause or error
        if isinstance(cause, SlackApiError) and not is_outage(cause):
            advice = f"Slack refused {token_name} ({reason}). Copy it again from your Slack app's settings."
        else:
            advice = f"Can't reach Slack ({reason}). Check the network and MODEMBOT_SLACK_API_URL."
        raise UserError(advice) from None
