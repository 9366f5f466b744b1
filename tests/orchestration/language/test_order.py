"""A had a T3 at 02:00 and a T4 at 02:05; B a T4 at 09:55 and a reboot at 10:00; C two T3s a minute apart."""

import pytest

from tests.orchestration.language.replies import answered, clock, column, modems, table
from tests.support.small_plant import A, B, C


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("which modems had a T4 then a reboot?", [B]),
        ("which modems had a reboot then a T4?", []),
        ("which modems rebooted after a T4?", [B]),
        ("which modems had a T4 then a T3?", [B]),
        ("which modems had a T3 followed by a T4 within 10 minutes?", [A]),
        ("which modems had a T3 followed by a T4 within 2 minutes?", []),
        ("which modems had a T4 not followed by a reboot?", [A]),
        ("which modems had 2 or more T3s within 10 minutes?", [C]),
    ],
)
def test_the_order_of_events_chooses_modems(labelled, question, expected):
    assert modems(labelled.ask(question)) == expected


@pytest.mark.parametrize(
    ("question", "moment"),
    [
        ("when was the first T3?", "Tue 09:00"),
        ("when was the last T3?", "Wed 08:00"),
        ("when was the first T3 today?", "Wed 02:00"),
        (f"when did {B} last reboot?", "Tue 10:00"),
    ],
)
def test_when_gives_a_moment(labelled, question, moment):
    assert clock(answered(labelled.ask(question)).at) == moment


@pytest.mark.parametrize(
    ("question", "times", "marked"),
    [
        (f"show 2 lines before the last T4 on {A}", ["Tue 23:00", "Wed 02:00", "Wed 02:05"], "Wed 02:05"),
        (f"show 1 line after the first T3 on {A}", ["Tue 09:00", "Tue 13:00"], "Tue 09:00"),
        (
            f"show the lines around the reboot on {B}",
            ["Mon 00:00", "Tue 09:55", "Tue 10:00", "Wed 06:01", "Wed 07:30", "Wed 08:00"],
            "Tue 10:00",
        ),
    ],
)
def test_the_lines_around_a_line_are_its_own_modems(labelled, question, times, marked):
    assert table(labelled.ask(question), "time", "marked") == [(time, time == marked) for time in times]


def test_a_request_with_no_completion_is_found(labelled):
    assert column(labelled.ask("which requests never completed?"), "RequestId") == ["7002flow"]
