from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from orchestration.report.charts import time_chart
from tests.support.findings import DAY, HOUR, MIDNIGHT, T3S, between, logged, modem, routine
from tools.analysis.needs import needs_of, run_tools
from tools.query.model import Query, View


def chart(operator, unit, zone="America/New_York", **fields):
    query = Query(view=View.BREAKDOWN, subject=unit, lines=T3S, zone=zone, dataset=operator.dataset, **fields)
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
    by_hour = chart(operator, "hour", zone, windows=between(midnight, midnight + DAY))
    assert by_hour.series == {"T3 timeouts": [0, 2, 3] + [0] * (hours - 3)}
    by_day = chart(operator, "day", zone)
    assert (by_day.series, by_day.part_days) == ({"T3 timeouts": [0, 5, 0]}, [])


def test_time_outside_the_logs_is_not_drawn_as_zero_and_part_days_are_marked(plant):
    by_day = chart(plant, "day", windows=between(MIDNIGHT - 30 * DAY, MIDNIGHT + DAY))
    assert (by_day.times[0], by_day.series, by_day.part_days) == (MIDNIGHT - 2 * DAY, {"T3 timeouts": [0, 4, 2]}, [2])


def test_a_breakdown_that_was_cut_has_no_chart(plant):
    assert chart(plant, "hour", limit=2) is None
