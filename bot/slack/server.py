"""The bot in Socket Mode: Bolt fills the inbox, workers answer, and the outbox posts."""

import logging
import threading
import time
from typing import Any

from bot.service import AskRequest, Service
from bot.slack.connection import Connection
from bot.slack.events import Incoming, addresses_bot, addresses_others, message_in
from bot.slack.inbox import Inbox
from bot.slack.replies_outbox import Outbox, Reply
from bot.views.slack import as_plain_slack_message, as_slack_message
from orchestration.answer import Answer

_WORKERS = 8

log = logging.getLogger(__name__)


class SlackServer:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._connection = Connection(service.settings)
        self._inbox = Inbox(service.folder)
        self._outbox = Outbox(service.folder, self._connection.client)

    def run(self, stop: threading.Event) -> None:
        self._connection.open(self._store)
        threads = [threading.Thread(target=self._work, name=f"worker-{number}") for number in range(_WORKERS)]
        threads.append(threading.Thread(target=self._outbox.deliver_until_closed, name="outbox"))
        for thread in threads:
            thread.start()
        log.info("Connected to Slack.")
        try:
            self._connection.keep_open_until(stop)
        finally:
            self._connection.close()
            self._inbox.close()
            self._outbox.close()
            for thread in threads:
                thread.join()

    def _store(self, event: dict[str, Any], bot_user: str) -> None:
        message = message_in(event, bot_user)
        if message and (addresses_bot(event, bot_user) or self._follows_up(event, message)):
            self._inbox.add(message)

    def _follows_up(self, event: dict[str, Any], message: Incoming) -> bool:
        return bool(message.text) and not addresses_others(event) and self._inbox.has_thread(message)

    def _work(self) -> None:
        while message := self._inbox.claim():
            try:
                reply = self._reply_to(message)
                with self._inbox.answering(message) as db:
                    self._outbox.add(db, message.key, message.channel, message.thread_ts, reply)
                self._outbox.wake()
            except Exception:
                log.exception("Couldn't store the reply to %s, and will try again", message.key)
                time.sleep(5)
            finally:
                self._inbox.release(message)

    def _reply_to(self, message: Incoming) -> Reply:
        """Covers rendering too: a reply that could never be built would hold up its thread for good."""
        try:
            request = AskRequest(
                question=message.text, thread=message.thread, message_id=message.key, asker=message.user
            )
            return _rendered(self._service.ask(request))
        except Exception:
            log.exception("Couldn't answer %s", message.key)
            apology = "I couldn't answer that because of an internal error. It is in my log."
            return _rendered(Answer(status="failed", headline=apology))


def _rendered(answer: Answer) -> Reply:
    return Reply(as_slack_message(answer), as_plain_slack_message(answer))
