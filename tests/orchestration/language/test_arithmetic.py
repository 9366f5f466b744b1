"""The labelled plant's T3s by modem are 3, 1, 2 and 0; its faults 4, 3, 2 and 0; its correctedFec 10, 30 and 5."""

import pytest

from tests.orchestration.language.replies import column, modems, table
from tests.support.small_plant import A, C


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("what percent of modems had T3s?", 100 * 3 / 4),
        ("what share of faults are T3s?", 100 * 6 / 9),
        ("what percentage of T3s were on Hitron modems?", 100 * 2 / 6),
        ("what percent of Arris modems rebooted?", 100 * 1 / 2),
        ("average T3s per modem", 6 / 4),
        ("mean faults per modem", 9 / 4),
        ("median faults per modem", 2.5),
        ("average T3s per node", 6 / 2),
        ("sum of correctedFec", 45),
        ("total correctedFec today", 35),
        ("average correctedFec", 15),
        ("median correctedFec", 10),
        ("min correctedFec", 5),
        ("max correctedFec", 30),
        ("how many T3s during business hours?", 3),
        ("how many lines are T4s or from the standby?", 3),
        ("how many T4s on the top 2 modems by T3s?", 1),
        ("how many T3s on the worst node?", 5),
    ],
)
def test_a_number_is_worked_out(labelled, question, value):
    assert labelled.count(question) == pytest.approx(value)


@pytest.mark.parametrize(
    ("question", "keys", "rows"),
    [
        ("average correctedFec by UcId", ("UcId", "mean"), {("0x29", 20), ("0x2b", 5)}),
        (
            "T3s by node and day",
            ("rpd", "time", "count"),
            {("NORTH1", "Tue 00:00", 3), ("SOUTH1", "Tue 00:00", 1), ("NORTH1", "Wed 00:00", 2)},
        ),
        ("T3s per 12 hours", ("time", "count"), {("Tue 00:00", 2), ("Tue 12:00", 2), ("Wed 00:00", 2)}),
        ("T3s by weekday", ("weekday", "count"), {("Tuesday", 4), ("Wednesday", 2)}),
        ("top modem on each node", ("rpd", "cm_mac", "count"), {("NORTH1", A, 4), ("SOUTH1", C, 1)}),
    ],
)
def test_a_table_is_worked_out(labelled, question, keys, rows):
    assert set(table(labelled.ask(question), *keys)) == rows


def test_one_result_chooses_the_lines_of_another(labelled):
    assert column(labelled.ask("show the T3s for the worst modem"), "time") == ["Wed 02:00", "Tue 23:00", "Tue 09:00"]


def test_two_rankings_are_intersected(labelled):
    assert modems(labelled.ask("which modems are in both the top 2 by T3s and the top 2 by T4s?")) == [A]


def test_before_and_after_a_moment_are_compared(labelled):
    assert labelled.ask("T3s before and after Tuesday 12:00").headline.startswith("2 times as many: 4 T3 timeouts")


def test_second_is_a_bucket_as_the_later_of_two_groupings(labelled):
    answer = labelled.ask("count reboots by RPD and second")
    assert table(answer, "rpd", "time", "count") == [("NORTH1", "Tue 10:00", 1)]


@pytest.mark.parametrize("hours", ["before 11am", "after 11am", "between 9am and 10am"])
def test_hours_beside_weekdays_come_round_too(labelled, hours):
    query = labelled.ask(f"how many T4s on Tuesdays {hours}?").interpretation
    assert not query.windows and {p.column for p in query.among} == {"time:weekday", "time:hour_of_day"}


def test_the_part_of_a_percentage_may_be_pointed_at(labelled):
    assert labelled.say(f"T3s on {A}", "what percent of NORTH1's T3s come from that modem?").value == 60
