import pytest

from benchmarks.accuracy.truth import NOW
from config.errors import UserError
from tests.support.operator import Operator
from tests.support.town import DAY, HOUR, Town, burst, inventory, on, polls, quiet
from tools.query.keys import CAUSE
from tools.query.model import Diagnose, Diagnosis, Is
from tools.query.values import Window
from tools.simulator import happenings as says

NOISY, LOUD, ONCE, BLIP = on(3)[0], on(4)[0], on(5)[0], on(6)[0]
WEEK = NOW - 7 * DAY


@pytest.fixture(scope="module")
def town(service, tmp_path_factory):
    """Besides those four modems, NODE8 is always noisy and NODE1 has had noise three times."""

    def level(modem, time):
        return 56 if modem is LOUD or (modem is BLIP and time == NOW) else 42

    bursts = [burst(on(1), [says.T3] * 12, NOW - days * DAY, 3 * HOUR) for days in (1.5, 3, 5)]
    chronic = burst([NOISY], [says.T3] * 70, WEEK, 7 * DAY) + burst(on(8), [says.LOCK_LOSS] * 14, WEEK, 7 * DAY)
    town = Town(Operator(service, "repairs", tmp_path_factory.mktemp("repairs")))
    town.logs(quiet(7 * DAY), chronic, burst([ONCE], [says.T3] * 40, NOW - 2 * DAY), *bursts)
    return town.loads(inventory(), polls(start=NOW - 2 * HOUR, level=level))


def ask(town, *where, **changes):
    return town.reply(Diagnose(where, name=Diagnosis.REPAIRS, **{"group_by": ("cm_mac",)} | changes))


def test_chronic_homes_come_first_and_what_an_incident_explains_is_left_out(town):
    answer = ask(town)
    homes = [(row["cm_mac"], row["address"]) for row in answer.rows if row["side"] == "home"]
    assert homes == [(NOISY.mac, "60 Elm St"), (LOUD.mac, "80 Elm St")]
    assert {row["rpd"] for row in answer.rows[2:]} <= {"NODE8"}
    assert "upstream transmit power 56 dBmV, out of spec" in answer.rows[1]["evidence"]


def test_nodes_are_chronic_by_their_typical_modem_or_by_their_incidents(town):
    rows = ask(town, group_by=("rpd",)).rows
    assert [row["rpd"] for row in rows] == ["NODE8", "NODE1"]
    assert rows[1]["evidence"] == "3 incidents of its own"


def test_scopes_windows_and_limits_are_honoured(town):
    assert [row["cm_mac"] for row in ask(town, Is("rpd", ("NODE4",))).rows] == [LOUD.mac]
    assert [row["cm_mac"] for row in ask(town, limit=1).rows] == [NOISY.mac]
    assert ask(town, Is("rpd", ("NODE9",))).headline == "No modem on RPD `NODE9` has chronic trouble."
    before_the_polls = Diagnose((Is("rpd", ("NODE4",)),), name=Diagnosis.REPAIRS).during(Window(end=NOW - DAY))
    assert town.reply(before_the_polls).rows == []
    with pytest.raises(UserError, match="no incident explains"):
        ask(town, Is(CAUSE, ("outage",)))
