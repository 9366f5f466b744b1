"""Prometheus metrics. No label holds a user, a channel, a modem or anything that was typed."""

import logging
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.operations.health import Health
from bot.slack.tables import backlog
from config.data_folder import DataFolder
from orchestration.answer import Answer
from tools.feeds.status import feed_statuses

_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

log = logging.getLogger(__name__)


class Metrics(Collector):
    def __init__(self, folder: DataFolder, health: Health) -> None:
        self._folder = folder
        self._health = health
        self.slack_counts: Callable[[], dict[str, int]] = dict
        self.poll_seconds: Callable[[], dict[str, float]] = dict
        self.registry = registry = CollectorRegistry()
        self._questions = Counter("modembot_questions", "Questions", ["status", "planner"], registry=registry)
        self._seconds = Histogram("modembot_answer_seconds", "Time to answer", buckets=_SECONDS, registry=registry)
        self._model_calls = Counter("modembot_model_calls", "Calls to the model", registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def note(self, answer: Answer) -> None:
        self._questions.labels(answer.status, answer.planner).inc()
        self._seconds.observe(answer.elapsed_ms / 1000)
        self._model_calls.inc(answer.model_calls)
        facts = answer.model_dump(include={"run_id", "status", "planner", "model_calls", "elapsed_ms"})
        log.info("Replied to a question.", extra=facts)

    def collect(self) -> Iterator[Metric]:
        healthy = GaugeMetricFamily("modembot_healthy", "1 while this health check passes", labels=["check"])
        for name, trouble in self._health.troubles().items():
            healthy.add_metric([name], not trouble)
        yield healthy
        unanswered, unposted = backlog(self._folder)
        yield GaugeMetricFamily("modembot_inbox_backlog", "Messages that await an answer", unanswered)
        yield GaugeMetricFamily("modembot_outbox_backlog", "Posts that Slack has yet to accept", unposted)
        events = CounterMetricFamily("modembot_slack_events", "What happened on the link to Slack", labels=["event"])
        for event, count in self.slack_counts().items():
            events.add_metric([event], count)
        yield events
        yield from self._feeds()
        polls = GaugeMetricFamily("modembot_snmp_poll_seconds", "How long the last poll took", labels=["feed"])
        for feed, seconds in self.poll_seconds().items():
            polls.add_metric([feed], seconds)
        yield polls

    def _feeds(self) -> list[Metric]:
        lines = CounterMetricFamily("modembot_feed_lines", "Lines taken in", labels=["feed"])
        dropped = CounterMetricFamily("modembot_feed_dropped", "Lines lost to overload", labels=["feed"])
        behind = GaugeMetricFamily("modembot_feed_behind_bytes", "Bytes written but not yet read", labels=["feed"])
        silent = GaugeMetricFamily("modembot_feed_silent_seconds", "Time since the last line", labels=["feed"])
        failing = GaugeMetricFamily("modembot_feed_failing", "1 while an error stops it", labels=["feed"])
        now = datetime.now(UTC)
        for feed in feed_statuses(self._folder, now, timedelta.max):
            lines.add_metric([feed.name], feed.lines)
            dropped.add_metric([feed.name], feed.dropped)
            behind.add_metric([feed.name], feed.bytes_behind)
            silent.add_metric([feed.name], (now - feed.silent_since).total_seconds())
            failing.add_metric([feed.name], bool(feed.error))
        return [lines, dropped, behind, silent, failing]
