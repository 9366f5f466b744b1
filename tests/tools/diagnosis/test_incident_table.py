"""Kept incidents: counting and ranking them, selecting their modems, and keeping them up to date."""

from datetime import timedelta

import pytest

from benchmarks.accuracy.truth import NOW
from config.errors import UserError
from tests.support.operator import Operator
from tests.support.town import DAY, HOUR, MINUTE, Town, burst, inventory, on, polls, quiet, running
from tools.diagnosis import incident_history
from tools.query.keys import AFFECTED, BY_DAY, CAUSE, CUSTOMER_MINUTES, DURATION, ELEMENT, END, IS_OPEN, START
from tools.query.model import (
    INCIDENTS,
    Aggregate,
    Compare,
    Count,
    Diagnose,
    Diagnosis,
    Distinct,
    During,
    Having,
    HitBy,
    Is,
    MemberOf,
    Per,
    Select,
    Share,
    of_kind,
)
from tools.query.values import NONE, Bounds, Window
from tools.simulator import happenings as says

OUTAGES, COUNT, DOMAIN = Is(CAUSE, ("outage",)), Count(INCIDENTS), "0x00010000"
FIRST, SECOND, OPEN = NOW - 40 * DAY, NOW - 5 * DAY, NOW - 53 * MINUTE


def outage(modems, start, minutes, back=None):
    recoveries = burst(modems if back is None else back, [says.ONLINE], start + minutes * MINUTE, timedelta())
    return burst(modems, [says.SYNC_LOSS, says.T4], start, 3 * MINUTE) + recoveries


@pytest.fixture(scope="module")
def past(service, tmp_path_factory):
    """Outages of 30 minutes on NODE1, of 90 on its MAC domain and of 52 so far on NODE7, and noise on NODE7."""
    background = [event for event in quiet(42 * DAY) if event.time < SECOND or event.modem not in on(2)[:2]]
    town = Town(Operator(service, "past incidents", tmp_path_factory.mktemp("past")))
    wide = outage(on(0, 1, 2), SECOND, 90, back=on(0, 1) + on(2)[2:])
    town.logs(background, outage(on(1), FIRST, 30), wide, burst(on(7, each=10), [says.T3] * 4, NOW - 2 * DAY))
    return town.loads(inventory(), polls((on(7), OPEN, None), (on(2)[:2], SECOND, None), start=NOW - 3 * HOUR))


@pytest.mark.parametrize(
    ("query", "value"),
    [
        (Select(measure=COUNT), 4),
        (Select((OUTAGES,), measure=COUNT), 3),
        (Select((OUTAGES.but(excluded=True),), measure=COUNT), 1),
        (Select((Is("rpd", ("NODE1",)),), measure=COUNT), 2),
        (Select((Is("rpd", ("NODE1", "NODE7"), excluded=True),), measure=COUNT), 1),
        (Select(of_kind("t3_timeout"), measure=COUNT), 1),
        (Select(measure=COUNT).during(Window(start=SECOND + HOUR, end=NOW - 3 * DAY)), 1),
        (Select((Compare(DURATION, Bounds(low=60)),), measure=COUNT), 1),
        (Select((OUTAGES, Is(IS_OPEN, ("no",))), measure=Aggregate("mean", DURATION)), 60),
        (Select((Is(IS_OPEN, ("yes",)),), measure=Aggregate("max", DURATION)), 52),
        (Select(measure=Aggregate("sum", CUSTOMER_MINUTES)), 30 * 20 + 90 * 60 + 52 * 20),
        (Select((Is("rpd", ("NODE1",)),), measure=Aggregate("sum", CUSTOMER_MINUTES)), 30 * 20 + 90 * 20),
        (Select(measure=Aggregate("max", AFFECTED)), 60),
        (Select((OUTAGES,), measure=Distinct("rpd")), 4),
        (Select(measure=Share(COUNT, (OUTAGES,))), 75),
        (Select(measure=Share(Distinct("rpd"), (OUTAGES,))), 33.33),
        (Select(measure=Per("mean", COUNT, "rpd")), 0.5),
        (Select((HitBy((OUTAGES,)),), measure=Distinct("cm_mac")), 80),
        (Select((HitBy((Is(ELEMENT, ("node1",)),)), Is("label:Firmware", ("2.0",))), measure=Distinct("cm_mac")), 4),
        (Select((HitBy((Is(ELEMENT, ("NODE1",)),)), *of_kind("t4_timeout")), measure=Count()), 40),
    ],
)
def test_incidents_are_measured(past, query, value):
    assert past.reply(query).value == value


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (Select(group_by=(CAUSE,), measure=COUNT), [("outage", 3), ("upstream_noise", 1)]),
        (Select((OUTAGES,), group_by=("rpd",)), [("NODE1", 2), ("NODE0", 1), ("NODE2", 1), ("NODE7", 1)]),
        (Select(group_by=(ELEMENT,), measure=Aggregate("sum", DURATION), is_ranked=True, limit=1), [(DOMAIN, 90)]),
        (Select((Having("rpd", Count(INCIDENTS, (OUTAGES,)), Bounds(low=2)),), group_by=("rpd",)), [("NODE1", 2)]),
        (
            Select((Is("md_id", ("0x00030000",)), Having("rpd", COUNT, NONE)), group_by=("rpd",)),
            [("NODE6", 0), ("NODE8", 0)],
        ),
        (
            Select(group_by=(BY_DAY,), measure=COUNT).during(Window(start=NOW - 30 * HOUR)),
            [("2026-11-03T00:00:00-05:00", 0), ("2026-11-04T00:00:00-05:00", 1)],
        ),
    ],
)
def test_incidents_are_grouped(past, query, rows):
    assert [tuple(row.values()) for row in past.reply(query).rows] == rows


def test_a_result_about_incidents_scopes_another_question(past):
    worst = Select((OUTAGES,), group_by=("rpd",), measure=COUNT, is_ranked=True, limit=1)
    assert past.reply(Select((MemberOf(worst), *of_kind("t4_timeout")), measure=Count())).value == 40


def test_the_last_the_first_and_the_longest_cover_all_stored_data(past):
    def one(*where, **changes):
        answer = past.reply(Diagnose((OUTAGES, *where), name=Diagnosis.INCIDENTS, limit=1, **changes))
        [found] = answer.incidents
        assert answer.at == found["start"]
        return found["entity"]

    assert [one(), one(order="ascending"), one(measure=Aggregate("max", DURATION))] == ["NODE7", "NODE1", DOMAIN]
    assert one(Is("rpd", ("NODE1",))) == DOMAIN


def test_a_bare_question_covers_a_day_and_agrees_with_the_table(simulated):
    town = Town(simulated)
    bare = town.reply(Diagnose((OUTAGES,), name=Diagnosis.INCIDENTS))
    assert bare.interpretation.windows == (Window(start=NOW - DAY, end=NOW),)
    week = Window(start=NOW - 7 * DAY, end=NOW)
    listed = town.reply(Diagnose(name=Diagnosis.INCIDENTS).during(week)).incidents
    assert sorted(listed, key=lambda one: one["start"]) == town.reply(Select(measure=COUNT)).incidents != []


def test_an_open_incident_has_no_end(past):
    answer = past.reply(Select((OUTAGES, Is(ELEMENT, ("NODE7",))), measure=Aggregate("max", END)))
    assert (answer.at, answer.headline) == (None, "It has not cleared: the outage on RPD `NODE7` is still open.")
    assert past.reply(Select(measure=Aggregate("min", START))).at == "2026-09-25T13:00:00-04:00"


@pytest.mark.parametrize(("late", "modems"), [(0, 2), (7, 2), (120, 0)])
def test_an_element_and_a_start_name_one_incident_whose_stragglers_are_listed(past, late, modems):
    start = (SECOND + late * MINUTE).timestamp()
    hit = HitBy((Is(ELEMENT, (DOMAIN,)), Compare(START, Bounds(start, start))), is_not_back=True)
    rows = past.reply(Select((hit,), group_by=("cm_mac",))).rows
    assert [row["cm_mac"] for row in rows] == [modem.mac for modem in on(2)[:modems]]


def test_a_condition_that_incidents_lack_is_refused(past):
    with pytest.raises(UserError, match="can't choose incidents by severity"):
        past.reply(Select((Is("severity", ("error",)),), measure=COUNT))


def test_a_time_before_the_data_is_not_a_zero(past):
    answer = past.reply(Select(measure=COUNT).during(Window(start=NOW - 90 * DAY, end=NOW - 80 * DAY)))
    assert (answer.headline, answer.value) == ("I can't tell: the data doesn't cover that time.", None)


def test_availability_counts_only_the_part_of_an_outage_in_the_window(past):
    hour = During((Window(start=SECOND + HOUR, end=SECOND + 2 * HOUR),))
    assert past.reply(Diagnose((hour,), name=Diagnosis.AVAILABILITY)).value == 87.5
    assert past.reply(Diagnose((hour, Is("rpd", ("NODE1",))), name=Diagnosis.AVAILABILITY)).value == 50
    rows = past.reply(Diagnose((hour,), name=Diagnosis.AVAILABILITY, group_by=("cmts",))).rows
    assert [row["percent"] for row in rows] == [75, 100]


def test_past_days_are_searched_once(past, monkeypatch):
    list(incident_history.keep_past_days(past.data, NOW))
    searched, observe = [], incident_history.observe
    monkeypatch.setattr(incident_history, "observe", lambda *read: searched.append(read[2]) or observe(*read))
    assert past.reply(Select(measure=COUNT), NOW + MINUTE).value == 4
    assert searched == [NOW + MINUTE - DAY]


def test_late_and_removed_data_bring_kept_incidents_up_to_date(operator):
    def found():
        return [(one["entity"], len(one["not_recovered"])) for one in town.reply(Select(measure=COUNT)).incidents]

    town = Town(operator).logs([e for e in quiet(8 * DAY) if e.time < SECOND or e.modem != on(1)[0]])
    assert found() == []
    town.logs(outage(on(1), SECOND, 30, back=on(1)[1:]))
    assert found() == [("NODE1", 1)]
    town.logs(burst(on(1)[:1], [says.ONLINE], NOW - HOUR))
    assert found() == [("NODE1", 0)]
    town.loads(polls((on(5), NOW - 3 * DAY, NOW - 3 * DAY + HOUR), start=NOW - 74 * HOUR, end=NOW - 68 * HOUR))
    assert found() == [("NODE1", 0), ("NODE5", 0)]
    operator.service.forget_lines_before(NOW - 4 * DAY, operator.dataset)
    assert found() == [("NODE5", 0)]
    assert "NODE1" not in str(
        town.data.read("SELECT incidents FROM kept_incidents WHERE dataset = {name:String}", {"name": operator.dataset})
    )


def test_redating_moves_an_incident(operator):
    town = Town(operator).logs(quiet(8 * DAY))
    times = [f"2026-10-30 10:{minute:02}:00" for minute in (0, 15, 30, 45)]
    rows = [f"{time},{modem.mac},{'offline' if time in times[1:3] else 'online'}" for time in times for modem in on(1)]
    for zone, start in (("America/New_York", "10:08"), ("America/Chicago", "11:08")):
        operator.ingest(["Poll Time,MAC Address,MAC State", *rows], "poll.csv", timezone=zone, redate=True)
        assert [one["start"][11:16] for one in town.reply(Select(measure=COUNT)).incidents] == [start]


def test_a_late_inventory_changes_the_blame(operator):
    town = Town(operator).logs(
        quiet(8 * DAY), burst(running("2.0")[::2] + running("2.0")[1::2], [says.REBOOT] * 2, SECOND, 8 * MINUTE)
    )
    assert town.reply(Select(group_by=(CAUSE,))).rows == [{"cause": "unknown", "count": 1}]
    assert town.loads(inventory()).reply(Select(group_by=(CAUSE,))).rows == [{"cause": "shared_label", "count": 1}]


def test_an_incident_of_several_days_is_one_with_its_logged_cause(operator):
    start, end = NOW - 4 * DAY, NOW - 2 * HOUR
    town = Town(operator).logs(quiet(6 * DAY), burst(on(1), [says.DHCP_FAILURE] * 3, start + MINUTE))
    town.loads(polls((on(1), start + MINUTE, end), start=start - HOUR))
    [found] = town.reply(Select(measure=COUNT)).incidents
    assert (found["cause"], found["start"][5:16], found["end"][5:16]) == ("provisioning", "10-31T13:01", "11-04T10:53")


def test_a_search_that_raced_with_a_write_is_not_kept(operator):
    town = Town(operator).logs(quiet(8 * DAY))
    before = town.data
    store, period = before.kept_incidents, int(SECOND.timestamp() // 43_200)
    with store.searching(before.name, "basis", before.changes_seen) as found:
        found |= {period: "[]", period - 4: "[]"}
        town.logs(outage(on(1), SECOND, 30))
    assert list(store.read(before.name, range(period + 1), "basis")) == [period - 4]
