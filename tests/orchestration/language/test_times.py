"""Now is Wednesday 2026-11-04 13:00 in New York. The clocks went back at 02:00 on Sunday the 1st."""

from datetime import datetime

import pytest

from benchmarks.accuracy.truth import ZONE


def windows(answer):
    assert answer.status == "answered", answer.headline
    edges = [
        [edge and edge.astimezone(ZONE).strftime("%m-%d %H:%M") for edge in (w.start, w.end)]
        for w in answer.interpretation.windows
    ]
    return ", ".join(f"{start or '...'} to {end or '...'}" for start, end in edges)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("in the last hour", "11-04 12:00 to 11-04 13:00"),
        ("past 90 mins", "11-04 11:30 to 11-04 13:00"),
        ("in the last hour and a half", "11-04 11:30 to 11-04 13:00"),
        ("last twenty four hours", "11-03 13:00 to 11-04 13:00"),
        ("7d", "10-28 14:00 to 11-04 13:00"),
        ("last week", "10-28 14:00 to 11-04 13:00"),
        ("lately", "11-03 13:00 to 11-04 13:00"),
        ("today", "11-04 00:00 to 11-05 00:00"),
        ("on Wednesday", "11-04 00:00 to 11-05 00:00"),
        ("last Wednesday", "10-28 00:00 to 10-29 00:00"),
        ("the day before yesterday", "11-02 00:00 to 11-03 00:00"),
        ("2 days ago", "11-02 00:00 to 11-03 00:00"),
        ("on 11/2", "11-02 00:00 to 11-03 00:00"),
        ("on Monday, November 2nd, 2026", "11-02 00:00 to 11-03 00:00"),
        ("on the 30th", "10-30 00:00 to 10-31 00:00"),
        ("on 30.10.2026", "10-30 00:00 to 10-31 00:00"),
        ("yesterday 7:00 to 9:00, Madrid time", "11-03 01:00 to 11-03 03:00"),
        ("on Nov 4 between 17:00 and 19:00 JST", "11-04 03:00 to 11-04 05:00"),
        ("in October", "10-01 00:00 to 11-01 00:00"),
        ("this week", "11-02 00:00 to 11-04 13:00"),
        ("over the weekend", "10-31 00:00 to 11-02 00:00"),
        ("yesterday afternoon", "11-03 12:00 to 11-03 18:00"),
        ("overnight", "11-03 18:00 to 11-04 06:00"),
        ("Friday night", "10-30 18:00 to 10-31 06:00"),
        ("last night between 11pm and 2am", "11-03 23:00 to 11-04 02:00"),
        ("last night after midnight", "11-04 00:00 to 11-04 06:00"),
        ("since Friday", "10-30 00:00 to 11-04 13:00"),
        ("since 3pm", "11-03 15:00 to 11-04 13:00"),
        ("since 0600", "11-04 06:00 to 11-04 13:00"),
        ("before Nov 2", "... to 11-02 00:00"),
        ("between Thursday and Monday", "10-29 00:00 to 11-03 00:00"),
        ("from Wednesday to Friday", "10-28 00:00 to 10-31 00:00"),
        ("Nov 1-3", "11-01 00:00 to 11-04 00:00"),
        ("between 2 and 4pm yesterday", "11-03 14:00 to 11-03 16:00"),
        ("yesterday 9-11am", "11-03 09:00 to 11-03 11:00"),
        ("between 10pm Sunday and 6am Monday", "11-01 22:00 to 11-02 06:00"),
        ("around 9:15", "11-04 08:45 to 11-04 09:45"),
        ("in the two hours before noon", "11-04 10:00 to 11-04 12:00"),
        ("today between 09:00 and 15:00 UTC", "11-04 04:00 to 11-04 10:00"),
        ("yesterday Pacific time", "11-03 03:00 to 11-04 03:00"),
        ("since 2026-11-03T10:00:00+01:00", "11-03 04:00 to 11-04 13:00"),
        ("on Friday and Monday", "10-30 00:00 to 10-31 00:00, 11-02 00:00 to 11-03 00:00"),
        ("this week except yesterday", "11-02 00:00 to 11-03 00:00, 11-04 00:00 to 11-04 13:00"),
        ("on Monday, sorry I mean Tuesday", "11-03 00:00 to 11-04 00:00"),
    ],
)
def test_each_phrase_has_one_window(plant, phrase, expected):
    assert windows(plant.ask(f"how many T3s {phrase}?")) == expected


@pytest.mark.parametrize(
    ("phrase", "now", "hours"),
    [
        ("on Sunday", "2026-11-04T13:00-05:00", 25),
        ("on Sunday", "2026-03-10T13:00-04:00", 23),
        ("Sunday between 1am and 4am", "2026-03-10T13:00-04:00", 2),
        ("Sunday between 1:00 EDT and 1:00 EST", "2026-11-04T13:00-05:00", 1),
        ("in the last day", "2026-11-01T13:00-05:00", 24),
        ("overnight", "2026-11-04T02:00-05:00", 8),
    ],
)
def test_a_window_has_its_true_length(plant, phrase, now, hours):
    [window] = plant.ask(f"how many T3s {phrase}?", now=datetime.fromisoformat(now)).interpretation.windows
    assert window.end.timestamp() - window.start.timestamp() == hours * 3600


@pytest.mark.parametrize(
    "phrase",
    [
        "on February 30",
        "on Friday, November 2",
        "yesterday between 2 and 4",
        "in the last two nights",
        "after the reboot",
        "since 2027-01-01",
        "right now",
    ],
)
def test_a_doubtful_time_is_asked_about(plant, phrase):
    assert plant.ask(f"how many T3s {phrase}?").status == "clarify"


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("yesterday", "just the morning", "11-03 00:00 to 11-03 12:00"),
        ("yesterday", "and the day before?", "11-02 00:00 to 11-03 00:00"),
        ("today from 1am to 3am", "same window on Monday", "11-02 01:00 to 11-02 03:00"),
        ("yesterday", "drop the time filter", ""),
    ],
)
def test_a_follow_up_takes_its_time_from_the_last_one(plant, first, then, expected):
    assert windows(plant.say(f"how many T3s {first}?", then)) == expected


def test_hours_within_a_longer_period_are_those_of_each_day(plant):
    answer = plant.ask("how many T3s this week between 8am and 10am?")
    assert (windows(answer), answer.value) == ("11-02 00:00 to 11-04 13:00", 2)
