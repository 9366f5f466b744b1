from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from orchestration.report.charts import time_chart
from tests.support.findings import DAY, HOUR, MIDNIGHT, T3S, between, logged, modem, routine
from tools.analysis.needs import needs_of, run_tools
from tools.query.keys import bucket
from tools.query.model import Count, Select


def chart(operator, length, zone="America/New_York", windows=(), **fields):
    query = Select(T3S, group_by=(bucket(length),), measure=Count(), zone=zone, dataset=operator.dataset, **fields)
    query = query.during(*windows)
    data = operator.service.dataset(operator.dataset)
    return time_chart(query, run_tools(needs_of(query), query, data), data)


@pytest.mark.parametrize(
    ("zone", "date", "hours"),
    [
        ("America/New_York", (2026, 11, 1), 25),
        ("Europe/Berlin", (2026, 3, 29), 23),
        ("Asia/Kolkata", (2026, 3, 29), 24),
        ("America/Santiago", (2026, 9, 6), 23),  # a day with no midnight
    ],
)
def test_a_day_has_a_bucket_for_each_hour_that_it_really_had(operator, zone, date, hours):
    midnight = datetime(*date, tzinfo=ZoneInfo(zone))
    start = midnight.astimezone(UTC)
    faults = logged(start + 1.5 * HOUR, modem(1, 0), 2) + logged(start + 2.5 * HOUR, modem(1, 0), 3)
    operator.ingest(routine(midnight - DAY) + faults + routine(midnight + 2 * DAY - timedelta(seconds=1)))
    by_hour = chart(operator, HOUR, zone, windows=between(midnight, midnight + DAY))
    assert by_hour.series == {"T3 timeouts": [0, 2, 3] + [0] * (hours - 3)}
    by_day = chart(operator, DAY, zone)
    assert (by_day.series, by_day.part_days) == ({"T3 timeouts": [0, 5, 0]}, [])


def test_time_outside_the_logs_is_not_drawn_as_zero_and_part_days_are_marked(plant):
    by_day = chart(plant, DAY, windows=between(MIDNIGHT - 30 * DAY, MIDNIGHT + DAY))
    assert (by_day.times[0], by_day.series, by_day.part_days) == (MIDNIGHT - 2 * DAY, {"T3 timeouts": [0, 4, 2]}, [2])


def test_a_breakdown_that_was_cut_has_no_chart(plant):
    assert chart(plant, HOUR, limit=2) is None


@pytest.mark.parametrize("length", [timedelta(minutes=7), HOUR / 4, 2 * HOUR, 5 * HOUR, 2 * DAY, 7 * DAY], ids=str)
@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kolkata"])
def test_the_empty_buckets_fall_in_step_with_the_others(operator, length, zone):
    start, step = MIDNIGHT.astimezone(UTC) - 3.4 * DAY - 6 * length, min(length, HOUR) / 2
    times = [start + step * n for n in range(12 * length // step)]
    operator.ingest([line for time in times for line in routine(time)] + logged(times[1], modem(1, 0)))
    sparse = chart(operator, length, zone)
    query = Select(group_by=(bucket(length),), measure=Count(), zone=zone, dataset=operator.dataset)
    rows = run_tools(needs_of(query), query, operator.service.dataset(operator.dataset)).rows
    assert sparse.times == [datetime.fromisoformat(row["time"]).astimezone(UTC) for row in rows]
