"""Lays tallies out over time. A bucket with no lines is a zero, but only where the logs cover it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from orchestration.answer import Chart
from orchestration.report.figures import tallied
from orchestration.report.wording import Wording, capitalised
from tools.analysis.result import Result
from tools.diagnosis.periods import DAY, Period
from tools.query.model import TIME_BUCKETS, Query, View
from tools.query.values import MAX_ROWS, Window
from tools.store.dataset import Dataset

_NEARLY_WHOLE = 0.9
_INSTANT = timedelta(milliseconds=1)


def time_chart(query: Query, result: Result, data: Dataset) -> Chart | None:
    """None unless the result is a whole breakdown over time."""
    is_over_time = query.view is View.BREAKDOWN and query.subject in TIME_BUCKETS
    if not is_over_time or not result.rows or len(result.rows) < result.total:
        return None
    tallies = {int(datetime.fromisoformat(str(row["time"])).timestamp()): int(row["count"] or 0) for row in result.rows}
    return chart_of(query, str(query.subject), tallies, data)


def chart_of(query: Query, unit: str, tallies: Mapping[int, int], data: Dataset) -> Chart | None:
    """The tallies are by the Unix time at which each hour or day starts. None when there is only one bucket."""
    words = Wording(data.knowledge)
    starts = sorted({*tallies, *_bucket_starts(query.windows or (Window(),), unit, ZoneInfo(query.zone), data)})
    starts = starts[-MAX_ROWS:]
    what = tallied(query, words)
    chart = Chart(
        title=f"{capitalised(what)}{words.where(query.scopes)}, by {unit}",
        zone=query.zone,
        times=[datetime.fromtimestamp(start, UTC) for start in starts],
        series={what: [tallies.get(start, 0) for start in starts]},
    )
    if unit == "day":
        chart.part_days = [index for index, start in enumerate(chart.times) if _is_part_day(start, query, data)]
    return chart if len(starts) > 1 else None


def _is_part_day(start: datetime, query: Query, data: Dataset) -> bool:
    day = Period(start, (start.astimezone(ZoneInfo(query.zone)) + DAY).astimezone(UTC))
    logged = day.within(Period(data.coverage.first or day.start, data.coverage.last or day.end))
    parts = (Period.of(window, *day).within(logged).length for window in query.windows or (Window(),))
    return sum(parts, timedelta()) < _NEARLY_WHOLE * day.length


def _bucket_starts(windows: Sequence[Window], unit: str, zone: ZoneInfo, data: Dataset) -> Iterator[int]:
    """Latest first in each window, and no more than a result can have: one stray date can stretch the logs by years."""
    first, last = data.coverage.first, data.coverage.last
    if not first or not last:
        return
    for window in windows:
        start = max(window.start or first, first)
        end = min(window.end or last + _INSTANT, last + _INSTANT).astimezone(UTC)
        for _ in range(MAX_ROWS):
            if end <= start:
                break
            end = bucket_start(end - _INSTANT, unit, zone)
            yield int(end.timestamp())


def bucket_start(moment: datetime, unit: str, zone: ZoneInfo) -> datetime:
    local = moment.astimezone(zone)
    if unit == "day":
        return datetime.combine(local.date(), time(), zone).astimezone(UTC)
    return moment - timedelta(minutes=local.minute, seconds=local.second, microseconds=local.microsecond)
