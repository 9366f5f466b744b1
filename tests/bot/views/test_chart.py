from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings

from bot.views.chart import as_png, draw, time_ticks
from orchestration.answer import Chart
from tests.support.answers import charts


def hourly(hours, **fields):
    """From midnight in New York on the day that the clocks go back."""
    times = [datetime(2026, 11, 1, 4, tzinfo=UTC) + timedelta(hours=hour) for hour in range(hours)]
    fields = {"title": "T3s", "series": {"T3s": [hour % 3 for hour in range(hours)]}} | fields
    return Chart(zone="America/New_York", times=times, **fields)


def test_each_bucket_is_a_bar_and_series_are_stacked():
    [axes] = draw(hourly(3, series={"T3s": [4, 0, 1], "T4s": [1, 0, 2]})).axes
    assert [(bar.get_y(), bar.get_height()) for bar in axes.patches] == [(0, 4), (0, 0), (0, 1), (4, 1), (0, 0), (1, 2)]


def test_the_repeated_hour_is_told_apart_and_later_labels_stay_on_their_bars():
    assert time_ticks(hourly(4)) == {0: "00:00\nNov 1", 1: "01:00", 2: "01:00\nEST", 3: "02:00"}
    assert time_ticks(hourly(25)) == {
        0: "00:00\nNov 1",
        5: "04:00\nEST",
        9: "08:00",
        13: "12:00",
        17: "16:00",
        21: "20:00",
    }
    assert time_ticks(hourly(100)) == {
        0: "Sun\nNov 1",
        25: "Mon\nNov 2",
        49: "Tue\nNov 3",
        73: "Wed\nNov 4",
        97: "Thu\nNov 5",
    }


def test_charts_drawn_at_once_are_the_same_as_those_drawn_in_turn():
    several = [hourly(hours, title=r"$\unknown{$ ^_") for hours in (3, 5, 8)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(as_png, several)) == list(map(as_png, several))


@pytest.mark.filterwarnings("ignore:Glyph")
@settings(max_examples=5)
@given(charts())
def test_any_chart_can_be_drawn(chart):
    assert as_png(chart).startswith(b"\x89PNG")
