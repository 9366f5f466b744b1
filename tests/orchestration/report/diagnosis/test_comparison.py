import pytest

from benchmarks.accuracy.truth import NOW
from orchestration.report.diagnosis.comparison import comparison_answer
from tests.support.findings import (
    DAY,
    HOUR,
    MIDNIGHT,
    T3S,
    between,
    finder,
    logged,
    modem,
    nodes,
    on,
    routine,
    steady_feed,
)
from tools.diagnosis.comparison import compare
from tools.query.model import Count, Diagnosis, Distinct, Having
from tools.query.values import Bounds

compared = finder(Diagnosis.COMPARE, compare, comparison_answer)
TODAY, YESTERDAY = between(MIDNIGHT, MIDNIGHT + DAY), between(MIDNIGHT - DAY, MIDNIGHT)


def mornings(*counts, node=1):
    """T3s at 09:00 on each day up to today."""
    days = enumerate(reversed(counts))
    return [line for back, n in days for line in logged(MIDNIGHT - back * DAY + 9 * HOUR, modem(node, 0), n)]


def plant_of(days):
    return [*nodes(MIDNIGHT - days * DAY, 3, 3), *routine(NOW - HOUR / 60)]


@pytest.mark.parametrize(
    ("counts", "verdict", "usual"),
    [
        ((10, 12, 9, 11, 13), "Normal:", "Usual for those hours is 10.5 (9 to 12, over 4 earlier days)."),
        ((10, 12, 9, 11, 40), "Higher than normal:", "(9 to 12, over 4 earlier days)."),
        ((10, 90, 9, 11, 40), "Higher than on most days, but not a record:", "(9 to 90, over 4 earlier days)."),
        ((50, 52, 49, 51, 3), "Lower than normal:", "(49 to 52, over 4 earlier days)."),
        ((10, 12, 90), "I can't tell what is normal:", "The logs hold only 2 earlier days to compare, with 10 and 12."),
        ((90,), "I can't tell what is normal:", "The logs hold no earlier day with those hours."),
    ],
)
def test_normal_is_judged_by_earlier_days_and_says_how_many(operator, counts, verdict, usual):
    operator.ingest(plant_of(len(counts) - 1) + mornings(*counts))
    headline = compared(operator, lines=T3S, windows=TODAY, scopes=on("rpd", "NODE1")).headline
    assert headline.startswith(f"{verdict} {counts[-1]} T3 timeouts on RPD `NODE1`, Wed Nov 4 00:00 to 13:00.")
    assert headline.endswith(usual)


def test_the_same_hours_are_those_on_the_clock_even_across_a_clock_change(operator):
    edges = [logged(MIDNIGHT - back * DAY + hour * HOUR, modem(1, 0)) for back in range(6) for hour in (7.9, 8, 8.9, 9)]
    operator.ingest(plant_of(5) + [line for [line] in edges])
    answer = compared(operator, windows=between(MIDNIGHT + 8 * HOUR, MIDNIGHT + 9 * HOUR))
    assert [(row["time"][5:], row["count"]) for row in answer.rows[1:3]] == [
        ("10-31T08:00:00-04:00", 2),
        ("11-01T08:00:00-05:00", 2),
    ]


def test_a_day_on_which_the_feed_was_down_is_not_a_quiet_day(operator):
    feed = steady_feed(MIDNIGHT - 4 * DAY, MIDNIGHT - 2 * DAY) + steady_feed(MIDNIGHT - DAY, NOW)
    operator.ingest(plant_of(4) + feed + mornings(20, 20, 0, 20, 20))
    answer = compared(operator, lines=T3S, windows=TODAY)
    assert answer.headline.endswith("is 20 (every time, over 3 earlier days).")
    assert "Left out: 1 earlier day on which the logs have a gap." in answer.notes
    named = compared(operator, lines=T3S, windows=TODAY, against=between(MIDNIGHT - 2 * DAY, MIDNIGHT - DAY))
    assert named.headline.startswith("I can't compare: the logs don't cover Mon Nov 2.")


def test_a_normal_total_does_not_hide_a_node_in_trouble(operator):
    operator.ingest(plant_of(3) + mornings(200, 210, 190, 170) + mornings(1, 0, 2, 40, node=2))
    answer = compared(operator, lines=T3S, windows=TODAY)
    assert answer.headline.startswith("Normal in total, but not everywhere")
    assert answer.insight == "RPD `NODE2` stands out: 40, where 1 is usual."


@pytest.fixture
def two_days(operator):
    evening = logged(MIDNIGHT - 4 * HOUR, modem(1, 1), 100)
    operator.ingest(plant_of(1) + mornings(20, 10) + mornings(5, 40, node=2) + evening)
    return operator


@pytest.mark.parametrize("windows", [TODAY, between(MIDNIGHT), ()])
def test_a_part_day_is_compared_with_the_same_part_of_yesterday(two_days, windows):
    answer = compared(two_days, lines=T3S, windows=windows, against=YESTERDAY)
    assert answer.headline == (
        "2 times as many: 50 T3 timeouts, Wed Nov 4 00:00 to 13:00, against 25 for Tue Nov 3 00:00 to 13:00."
    )
    assert answer.notes == ["I used the same hours on both sides, not the whole of Tue Nov 3."]


def test_periods_of_different_lengths_are_compared_by_the_hour(two_days):
    answer = compared(two_days, windows=TODAY, against=between(MIDNIGHT - 6 * HOUR, MIDNIGHT - 2 * HOUR))
    assert answer.headline.startswith("Hour for hour, down 85%: 50 faults")
    assert "The periods differ in length: 13 hours against 4 hours." in answer.notes


def test_logs_that_stop_early_cut_both_sides(operator):
    operator.ingest(nodes(MIDNIGHT - DAY, 3) + mornings(20, 10) + logged(MIDNIGHT - 13 * HOUR, modem(1, 1), 100))
    answer = compared(operator, windows=TODAY, against=YESTERDAY)
    assert answer.headline.startswith("Down 50%: 10 faults, Wed Nov 4 00:00 to 09:01, against 20")
    assert "The logs cover only part of Wed Nov 4 00:00 to 13:00, so I compared that part." in answer.notes


def test_a_yesterday_that_the_logs_cover_in_part_is_not_called_the_same_hours(operator):
    operator.ingest([*nodes(MIDNIGHT - DAY + 8 * HOUR, 3), *routine(NOW - HOUR / 60), *mornings(10, 26)])
    answer = compared(operator, windows=TODAY, against=YESTERDAY)
    assert answer.headline.startswith("Hour for hour, the same: 26 faults")
    assert answer.notes[0] == "The logs cover only part of Tue Nov 3 00:00 to 13:00."


def test_a_period_outside_the_logs_is_never_a_zero(two_days):
    monday = between(MIDNIGHT - 2 * DAY, MIDNIGHT - DAY)
    for periods in ({"windows": TODAY, "against": monday}, {"windows": monday}):
        assert compared(two_days, **periods).headline.startswith("I can't compare: the logs don't cover Mon Nov 2.")


def test_by_subject_the_largest_rise_comes_first(two_days):
    answer = compared(two_days, group_by=("rpd",), against=YESTERDAY)
    assert answer.rows == [{"rpd": "NODE2", "count": 40, "before": 5}, {"rpd": "NODE1", "count": 10, "before": 20}]
    assert answer.insight == "Largest rise: RPD `NODE2`, from 5 to 40."


def test_modems_and_conditions_are_judged_in_each_period(two_days):
    over_eight = {"having": (Having("cm_mac", Count(where=T3S), Bounds(low=9)),)}
    for conditions, counts in (({}, [2, 2]), (over_eight, [1, 2])):
        answer = compared(two_days, measure=Distinct("cm_mac"), against=YESTERDAY, **conditions)
        assert [row["count"] for row in answer.rows] == counts
