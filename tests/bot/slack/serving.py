"""`modembot serve` in a process of its own, since a process can hold only one log store."""

import os
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from socket import socket
from typing import Any, Self

from tests.support.slack.fake import FakeSlack
from tests.support.slack.methods import APP_TOKEN, BOT_TOKEN
from tests.support.slack.waiting import wait_until

Json = dict[str, Any]

MODEMBOT = Path(sys.executable).with_name("modembot")


def clean_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("MODEMBOT_", "OLLAMA_", "SLACK_")) and not name.upper().endswith("_PROXY")
    }


@contextmanager
def closed_port() -> Iterator[str]:
    """The address of a port that is ours, and on which nothing listens."""
    with socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


class Bot:
    def __init__(self, slack: FakeSlack, data_dir: Path, planner: str = "rules", **environment: str) -> None:
        self.slack = slack
        self.data_dir = data_dir
        self._command = [MODEMBOT, "serve", "--data-dir", data_dir, "--timezone", "UTC", "--planner", planner]
        connection = {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "MODEMBOT_SLACK_API_URL": slack.api.url,
        }
        self._environment = clean_environment() | connection | environment
        self._output_path = data_dir.with_suffix(".output")

    @property
    def output(self) -> str:
        return self._output_path.read_text()

    def start(self) -> None:
        self._launch()
        wait_until(lambda: "Connected to Slack" in self.output or self._process.poll() is not None, "serve to start")
        assert self._process.poll() is None, self.output

    def stop(self, signal_number: int = signal.SIGTERM) -> int:
        self._process.send_signal(signal_number)
        return self._exit_code()

    def run_to_its_end(self) -> int:
        self._launch()
        return self._exit_code()

    def ask(self, typed: str, **place: Any) -> tuple[Json, Json]:
        """The message that was typed, and the one reply that it got."""
        before = len(self.slack.workspace.bot_posts())
        message = self.slack.say(typed, **place)
        self.settle()
        (reply,) = self.slack.workspace.bot_posts()[before:]
        return message, reply

    def settle(self) -> None:
        """Returns when the bot has nothing left to do, so that a count of its replies is final."""

        def is_idle() -> bool:
            sent = len(self.slack.socket.envelopes)
            return not self.slack.socket.unacked and not self._backlog() and len(self.slack.socket.envelopes) == sent

        try:
            wait_until(is_idle, "the bot to finish its work")
        except TimeoutError as error:
            error.add_note(self.output)
            raise

    def database(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.data_dir / "state.db", timeout=30))

    def _backlog(self) -> int:
        sql = "SELECT (SELECT count(*) FROM inbox WHERE NOT answered) + count(*) FROM outbox WHERE state = 'pending'"
        with self.database() as db:
            return int(db.execute(sql).fetchone()[0])

    def _launch(self) -> None:
        with self._output_path.open("w") as output:
            self._process = subprocess.Popen(
                self._command, env=self._environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def _exit_code(self) -> int:
        try:
            return self._process.wait(30)
        finally:
            self._process.kill()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGKILL)
