"""`python -m benchmarks.soak.run`: `serve` with two live feeds and questions from the loopback Slack. Linux only."""

import argparse
import itertools
import re
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.soak.verdict import TOLERANCE, growth, is_flat
from bot.operations.forwarding import RunningService
from bot.requests import AskRequest, IngestRequest
from config.settings import Settings
from tests.bot.slack.serving import Bot
from tests.support.slack.fake import FakeSlack
from tests.support.slack.waiting import wait_until
from tools.simulator.simulation import Simulation, log_line

_LINES_A_SECOND = 100
_SECONDS_A_QUESTION = 2
_CONVERSATIONS = (
    ("which modems on {rpd} had T3s today?", "just the top 3", "show me the lines for #1"),
    ("how many faults by hour in the last 24 hours?", "only T3s", "by RPD"),
    ("show logs for {mac}", "how many?"),
    ("what happened in the last 24 hours?",),
    ("top 10 modems by T3", "how many gremlins?"),
)


@dataclass
class Outcome:
    megabytes: list[float] = field(default_factory=list)  # read once a second, as are the open files
    open_files: list[float] = field(default_factory=list)
    lines_sent: int = 0
    lines_stored: int = 0
    questions: int = 0
    failed: int = 0
    unanswered: int = 0
    exit_status: int | None = None

    @property
    def lost_nothing(self) -> bool:
        return (self.lines_stored, self.failed, self.unanswered, self.exit_status) == (self.lines_sent, 0, 0, 0)


def soak(seconds: int, modems: int, scratch: Path) -> Outcome:
    plant, outcome = Simulation(end=datetime.now(UTC), modems=modems), Outcome()
    plant.write(scratch / "history")
    (followed := scratch / "live.log").touch()
    settings = {
        "MODEMBOT_FOLLOW": str(followed),
        "MODEMBOT_SYSLOG_ADDRESS": "0",
        "MODEMBOT_HEALTH_ADDRESS": "0",
        "MODEMBOT_KEEP_LOGS_DAYS": "30",
        "MODEMBOT_KEEP_RUNS_DAYS": "30",
        "MODEMBOT_QUESTIONS_PER_MINUTE": "1000",
    }
    with FakeSlack() as slack, Bot(slack, scratch / "data", **settings) as bot:
        service = RunningService(Settings(data_dir=bot.data_dir, timezone="UTC"))
        history = service.ingest(IngestRequest(paths=[scratch / "history"])).rows
        metrics_url = _found(r"(http://\S+)/health", bot) + "/metrics"
        syslog_port = int(_found(r"syslog\D+127\.0\.0\.1:(\d+)", bot))
        lines, asking, started = _live_lines(plant), _asking(slack, plant), time.monotonic()
        asked = []
        with socket.create_connection(("127.0.0.1", syslog_port)) as syslog, followed.open("ab", buffering=0) as file:
            for second in range(seconds):
                for write in (syslog.sendall, file.write):
                    write(b"".join(itertools.islice(lines, _LINES_A_SECOND // 2)))
                outcome.lines_sent += _LINES_A_SECOND
                if second % _SECONDS_A_QUESTION == 0:
                    asked.append(next(asking))
                if second % 10 == 0:
                    service.ask(AskRequest(question="how many T4s today?"))
                metrics = _scrape(metrics_url)
                outcome.megabytes.append(metrics["process_resident_memory_bytes"] / 2**20)
                outcome.open_files.append(metrics["process_open_fds"])
                if second % 60 == 0:
                    print(f"minute {second // 60:3}  {outcome.megabytes[-1]:5.0f} MB", file=sys.stderr, flush=True)
                time.sleep(max(0, started + second + 1 - time.monotonic()))
        bot.settle()
        wait_until(lambda: _scrape(metrics_url)["modembot_feed_lines_total"] >= outcome.lines_sent, "the feeds", 120)
        outcome.lines_stored = service.store_status().lines - history
        outcome.questions, outcome.failed = len(asked), int(_scrape(metrics_url).get("failed", 0))
        for parent, turns in itertools.groupby(asked):
            outcome.unanswered += max(0, len(list(turns)) - len(slack.bot_replies(parent)))
        outcome.exit_status = bot.stop()
    return outcome


def _live_lines(plant: Simulation) -> Iterator[bytes]:
    """The plant's own syslog, over and over, stamped with the present. No two lines have the same time."""
    stamp = datetime.now(UTC)
    for event in itertools.cycle([event for event in plant.events() if event.message.event_id]):
        stamp = max(datetime.now(UTC), stamp + timedelta(milliseconds=1))
        yield log_line(event._replace(time=stamp)).encode() + b"\n"


def _asking(slack: FakeSlack, plant: Simulation) -> Iterator[dict[str, object]]:
    """Asks one question for each step, and yields the first message of its thread."""
    random = Random(1)
    for first, *follow_ups in itertools.cycle(_CONVERSATIONS):
        modem = random.choice(plant.modems)
        yield (parent := slack.say("@modembot " + first.format(mac=modem.mac, rpd=modem.place_at(plant.end).rpd)))
        for follow_up in follow_ups:
            slack.say(f"@modembot {follow_up}", under=parent)
            yield parent


def _found(pattern: str, bot: Bot) -> str:
    wait_until(lambda: re.search(pattern, bot.output), f"`serve` to log {pattern}")
    return str(re.findall(pattern, bot.output)[0])


def _scrape(url: str) -> dict[str, float]:
    """Sums by name, and questions by status."""
    sums: dict[str, float] = {}
    with build_opener(ProxyHandler({})).open(url, timeout=60) as page:
        families = list(text_string_to_metric_families(page.read().decode()))
    for sample in (sample for family in families for sample in family.samples):
        name = sample.labels["status"] if sample.name == "modembot_questions_total" else sample.name
        sums[name] = sums.get(name, 0) + sample.value
    return sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--modems", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="modembot-soak-") as scratch:
        outcome = soak(options.minutes * 60, options.modems, Path(scratch))
    print(f"lines       {outcome.lines_stored:,} stored of {outcome.lines_sent:,} sent")
    print(f"questions   {outcome.questions:,}; {outcome.failed} failed, {outcome.unanswered} unanswered")
    print(f"exit status {outcome.exit_status}")
    for title, readings in (("memory, MB", outcome.megabytes), ("open files", outcome.open_files)):
        size = len(readings) // 6
        sixths = " ".join(f"{sorted(part)[size // 2]:.0f}" for part in zip(*[iter(readings)] * size, strict=False))
        verdict = "flat" if is_flat(readings) else f"NOT flat (over {TOLERANCE:.0%})"
        print(f"{title}  median of each sixth {sixths}; peak {max(readings):.0f}; {growth(readings):+.1%}, {verdict}")
    sys.exit(not (outcome.lost_nothing and is_flat(outcome.megabytes) and is_flat(outcome.open_files)))


if __name__ == "__main__":
    main()
