"""Lays tallies out over time. A bucket with no lines is a zero, but only where the logs cover it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from orchestration.answer import Chart
from orchestration.report.figures import value_of
from orchestration.report.headlines.arithmetic import measured
from orchestration.report.phrases import capitalised
from orchestration.report.wording import Wording
from tools.analysis.result import Result, measure_name
from tools.diagnosis.periods import DAY, Period
from tools.query.keys import BY_DAY, KIND, bucket_length
from tools.query.model import Aggregate, Count, Form, Query, Select
from tools.query.values import MAX_ROWS, Window
from tools.store.dataset import Dataset

_NEARLY_WHOLE = 0.9
_INSTANT = timedelta(milliseconds=1)
MOST_SERIES = 6
_A_MONDAY = datetime(1969, 12, 29, tzinfo=UTC)


def time_chart(query: Select, result: Result, data: Dataset) -> Chart | None:
    """None unless the result is a whole breakdown over time. A second grouping is stacked, if its parts add up."""
    bucket = next((column for column in query.group_by if bucket_length(column)), None)
    if query.form is not Form.TABLE or not bucket or not result.rows or len(result.rows) < result.total:
        return None
    others = [column for column in query.group_by if column != bucket]
    is_sum = isinstance(query.measure, Aggregate) and query.measure.function == "sum"
    if others and not (is_sum or isinstance(query.measure, Count)):
        return None
    words = Wording(data.catalogue, query.zone)
    what = measured(query, words)
    series: dict[str, dict[int, float]] = defaultdict(dict)
    for row in result.rows:
        names = (words.kind(str(row[KIND])) if key == KIND else str(value_of(key, row, words)) for key in others)
        start, tally = datetime.fromisoformat(str(row["time"])), row[measure_name(query.measure)]
        if isinstance(tally, int | float):
            series[", ".join(names) or what][int(start.timestamp())] = tally
    if not series or any(tally < 0 for tallies in series.values() for tally in tallies.values()):
        return None  # bars stand on zero
    return _chart(query, what, bucket, _largest(series), data)


def _largest(series: Mapping[str, Mapping[int, float]]) -> dict[str, Mapping[int, float]]:
    """As many as colours can tell apart."""
    ranked = sorted(series, key=lambda name: (-sum(series[name].values()), name))
    if len(ranked) <= MOST_SERIES:
        return {name: series[name] for name in ranked}
    rest: Counter[int] = Counter()
    for name in ranked[MOST_SERIES - 1 :]:
        rest.update(series[name])
    return {name: series[name] for name in ranked[: MOST_SERIES - 1]} | {"all the others": rest}


def chart_of(query: Query, bucket: str, tallies: Mapping[int, float], data: Dataset) -> Chart | None:
    """The tallies are by the Unix time at which each bucket starts. None when there is only one bucket."""
    what = Wording(data.catalogue, query.zone).tallied(query)
    return _chart(query, what, bucket, {what: tallies}, data)


def _chart(
    query: Query, what: str, bucket: str, series: Mapping[str, Mapping[int, float]], data: Dataset
) -> Chart | None:
    words, length = Wording(data.catalogue, query.zone), bucket_length(bucket)
    assert length
    covered = _bucket_starts(query.windows or (Window(),), length, ZoneInfo(query.zone), data)
    starts = sorted({*covered, *(start for tallies in series.values() for start in tallies)})
    if len(starts) < 2 or (len(starts) >= MAX_ROWS and length < timedelta(hours=1)):
        return None  # of so many short buckets, the empty ones can't all be drawn
    starts = starts[-MAX_ROWS:]
    chart = Chart(
        title=f"{capitalised(what)}{words.where(query.among)}, by {words.noun(bucket, 1)}",
        zone=query.zone,
        times=[datetime.fromtimestamp(start, UTC) for start in starts],
        series={name: [tallies.get(start, 0) for start in starts] for name, tallies in series.items()},
    )
    if bucket == BY_DAY:
        chart.part_days = [index for index, start in enumerate(chart.times) if _is_part_day(start, query, data)]
    return chart


def _is_part_day(start: datetime, query: Query, data: Dataset) -> bool:
    day = Period(start, (start.astimezone(ZoneInfo(query.zone)) + DAY).astimezone(UTC))
    logged = day.within(Period(data.coverage.first or day.start, data.coverage.last or day.end))
    parts = (Period.of(window, *day).within(logged).length for window in query.windows or (Window(),))
    return sum(parts, timedelta()) < _NEARLY_WHOLE * day.length


def _bucket_starts(windows: Sequence[Window], length: timedelta, zone: ZoneInfo, data: Dataset) -> Iterator[int]:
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
            found = bucket_start(end - _INSTANT, length, zone)
            yield int(found.timestamp())
            end = found if found < end else end - length  # a bucket's start may be a time that the clocks skipped


def bucket_start(moment: datetime, length: timedelta, zone: ZoneInfo) -> datetime:
    """As the store has it: buckets run by the local clock, from the midnight of a Monday."""
    local, moment = moment.astimezone(zone), moment.astimezone(UTC)
    if length == DAY:
        return datetime.combine(local.date(), time(), zone).astimezone(UTC)
    start = moment - (local.replace(tzinfo=UTC) - _A_MONDAY) % length
    return start + (local.utcoffset() or timedelta()) - (start.astimezone(zone).utcoffset() or timedelta())
