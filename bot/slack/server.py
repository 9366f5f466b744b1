"""The bot in Slack: Bolt fills the inbox, one crew answers, and another sends."""

import threading
from typing import Any

from bot.digests.desk import Desk
from bot.service import Service
from bot.slack.access import Gate
from bot.slack.answering.conversing import Conversing
from bot.slack.answering.home import Home
from bot.slack.answering.responder import Responder
from bot.slack.connection import identify, tokens, web_client
from bot.slack.crew import Crew
from bot.slack.pace import Pace
from bot.slack.poster import Poster
from bot.slack.receiving.bolt_app import bolt_app
from bot.slack.receiving.http_events import HttpEvents
from bot.slack.receiving.inbox import Inbox, Pending
from bot.slack.receiving.requests import Request, request_in
from bot.slack.receiving.socket_mode import SocketMode
from bot.slack.sending.calls import Calls
from bot.slack.sending.courier import Courier
from bot.slack.sending.outbox import Outbox
from bot.slack.tally import Tally
from orchestration.runs.journal import RunJournal


class SlackServer:
    def __init__(self, service: Service, pace: Pace | None = None) -> None:
        pace = pace or Pace()
        settings, folder = service.settings, service.folder
        client, secret, address = web_client(settings), tokens(settings).events, settings.slack_http_address
        self._bot = identify(client)
        self._tally = Tally()
        self._inbox, self._outbox = Inbox(folder), Outbox(folder)
        self._app = bolt_app(client, self._bot, secret, self._store)
        self.listener = HttpEvents(address, secret) if address else SocketMode(secret, self._tally, pace)

        gate = Gate(client, self._bot.team, settings, pace.trust_for)
        desk = Desk(service, Poster(folder))
        conversing = Conversing(service, desk, client, self._inbox, self._outbox)
        home = Home(service, desk, client)
        self._responder = Responder(service, self._inbox, self._outbox, gate, conversing, home, self._tally, pace)
        calls = Calls(client, self._outbox, self.listener.expect_echo)
        courier = Courier(self._outbox, calls, gate, RunJournal(folder), self._tally, pace)
        self._answering = Crew("inbox", self._inbox.due, self._respond)
        self._sending = Crew("outbox", courier.due, courier.deliver)

    def run(self, stop: threading.Event) -> None:
        with self._sending, self._answering:
            self.listener.listen(self._app, stop)

    def trouble(self) -> str | None:
        """Why requests can't reach the bot now, if they can't."""
        return self.listener.trouble

    def counts(self) -> dict[str, int]:
        return self._tally.counts()

    def _store(self, body: dict[str, Any]) -> None:
        request = request_in(body, self._bot.user)
        if request and (request.is_addressed or self._is_in_our_thread(request)) and self._inbox.add(request):
            self._tally.add("received")
            self._answering.wake()

    def _is_in_our_thread(self, request: Request) -> bool:
        is_under_our_post = self._outbox.conversation_under(request.channel, request.thread_ts) is not None
        return is_under_our_post or self._inbox.has_joined(request.lane)

    def _respond(self, pending: Pending) -> None:
        self._responder.respond(pending)
        self._sending.wake()
