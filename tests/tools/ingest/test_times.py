from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.reading import KNOWLEDGE, T3, WRITTEN, ZONE, local, read
from tools.ingest.documents import ReadOptions, read_live_line
from tools.ingest.files import LogFile
from tools.ingest.timestamps import TimeReader

TIMES = TimeReader(ZoneInfo(ZONE), WRITTEN)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-15 21:05",
        "2026/3/15 21:05:00",
        "2026-03-15, 21:05:00.0",
        "2026-03-16 01:05:00+00",
        "2026-03-16T02:05:00.000+0100",
        "2026-03-15T21:05:00.000 EDT",
        "2026-03-15 20:05:00 CDT",
        "2026-3-15,21:5:0.0,-4:0",
        "20260315T210500",
        "3/15/26 9:05 PM",
        "15.03.2026 21:05",
        "15/03/2026 - 21:05:00",
        "15-Mar-26 21:05",
        "15/Mar/2026:21:05:00 -0400",
        "Sunday, March 15th, 2026 at 9:05 p.m.",
        "Mon, 16 Mar 2026 01:05:00 GMT",
        "Mar 15, 2026 @ 21:05:00.000",
        "Sun Mar 15 21:05:00 EDT 2026",
        "2026 Mar 15 21:05:00",
        "MAR 15 21:05:00",
        "21:05:00\nSun Mar 15 2026",
        "21:05:00 2026-03-15",
        "2026:03:15 21:05:00",
        "1773623100",
        "1773623100000",
        "46096.878472222",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert TIMES.read(text) == datetime(2026, 3, 16, 1, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "Time Not Established",
        "Thu Jan  1 00:01:10 1970",
        "1/1/70 0:01",
        "2026-03-15",
        "46096",
        "13w1d",
        "2026-02-30 10:00",
    ],
)
def test_what_is_no_usable_time(text):
    assert TIMES.read(text) is None


def test_a_missing_year_is_the_latest_that_is_not_in_the_future():
    years = [TIMES.read(f"{day} 10:00:00").year for day in ("May 31", "Jul 1", "Feb 29")]
    assert years == [2026, 2025, 2024]


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2026, 5, 1)),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%d %X", "%a %b %e %X %Y", "%d %B %Y %I:%M:%S %p", "%X %a %b %d %Y", "%m/%d/%y %X"]),
)
def test_a_time_gives_back_what_was_put_in(time, spelling):
    assert TimeReader(ZoneInfo("UTC"), WRITTEN).read(f"{time:{spelling}}") == time.replace(microsecond=0, tzinfo=UTC)


def days(folder, *dates, **options):
    log = read(folder, "".join(f"{date} 10:00 Critical (3) {T3}\n" for date in dates), **options)
    return [local(record)[5:10] for record in log.records], " ".join(log.notes)


def test_one_date_anywhere_in_the_file_settles_the_order(tmp_path):
    found, notes = days(tmp_path, *["03/04/2026"] * 600, "13/04/2026")
    assert (found[0], notes) == ("04-03", "")


def test_the_file_is_read_once_when_its_first_date_settles_the_order(tmp_path, monkeypatch):
    passes, whole = [], LogFile.whole
    monkeypatch.setattr(LogFile, "whole", lambda file: passes.append(file) or whole(file))
    assert (days(tmp_path, "13/04/2026", "01/05/2026"), len(passes)) == ((["04-13", "05-01"], ""), 1)


@pytest.mark.parametrize(
    ("dates", "zone", "expected", "offered"),
    [
        (["03/04/2026"], ZONE, ["03-04"], "day-first"),
        (["03/04/2026"], "Europe/London", ["04-03"], "month-first"),
        (["03/04/2026", "04/04/2026"], ZONE, ["04-03", "04-04"], "month-first"),
        (["11/05/2026"], ZONE, ["05-11"], "month-first"),
    ],
)
def test_an_order_that_is_only_likely_is_stated(tmp_path, dates, zone, expected, offered):
    found, notes = days(tmp_path, *dates, zone=zone)
    assert found == expected
    assert f"--date-order {offered}" in notes


def test_a_stated_order_is_used_without_remark(tmp_path):
    assert days(tmp_path, "03/04/2026", date_order="day-first") == (["04-03"], "")


def test_a_date_that_contradicts_the_order_is_reported(tmp_path):
    found, notes = days(tmp_path, "13/04/2026", "04/14/2026")
    assert found == ["04-13", "04-14"]
    assert "can only be month-first" in notes


def test_a_feeds_date_is_the_reading_nearer_to_now():
    record = read_live_line("01/06/2026 10:00:00 hello", ReadOptions(zone=ZONE), KNOWLEDGE, WRITTEN)
    assert local(record) == "2026-06-01 10:00:00"
