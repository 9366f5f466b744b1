"""Headlines that must give the plain answer, in a town where NODE1 to NODE4 have lost more and more of their modems."""

import pytest

from benchmarks.accuracy.truth import NOW
from tests.support.operator import Operator
from tests.support.town import DAY, HOUR, MINUTE, Town, burst, inventory, on, polls, quiet
from tools.query.keys import BY_DAY, CAUSE
from tools.query.model import Count, Distinct, Having, Is, Select, of_kind
from tools.query.values import Bounds
from tools.simulator import happenings as says

IT, OTHER = (modem.mac for modem in on(9, each=2))
BY_MODEM, T4S = ("cm_mac",), of_kind("t4_timeout")


@pytest.fixture(scope="module")
def town(service, tmp_path_factory):
    town = Town(Operator(service, "headlines", tmp_path_factory.mktemp("headlines")))
    down = [*on(1, each=1), *on(2, each=6), *on(3, each=15), *on(4)]
    town.logs(quiet(), burst(on(9, each=1), [says.T4], NOW - 5 * HOUR))
    return town.loads(inventory(), polls((down, NOW - 2 * HOUR, None), (on(3), NOW - 20 * HOUR, NOW - 19 * HOUR)))


@pytest.mark.parametrize(
    ("node", "start"),
    [
        ("NODE0", "RPD `NODE0` is up. None of the 20 modems"),
        ("NODE1", "RPD `NODE1` is up. 1 of 20 modems"),
        ("NODE2", "RPD `NODE2` is partly down. 6 of 20 modems"),
        ("NODE3", "RPD `NODE3` is mostly down. 15 of 20 modems"),
        ("NODE4", "RPD `NODE4` is down. 20 of 20 modems"),
        ("NODE3 or NODE4", "35 of 40 modems"),
    ],
)
def test_a_node_is_said_to_be_up_or_down(town, node, start):
    assert town.operator.ask(f"is {node} down?").headline.startswith(start)


def test_lines_alone_only_suggest_that_a_node_is_down(operator):
    Town(operator).logs(quiet(), burst(on(2), [says.SYNC_LOSS, says.T4], NOW - HOUR, 4 * MINUTE))
    assert operator.ask("is NODE2 down?").headline.startswith("RPD `NODE2` seems to be mostly down. 19 of 20 modems")


def test_the_first_outage_has_no_earlier_one(town):
    answer = town.operator.in_new_thread().say("what happened on NODE4 today?", "has this happened before?")
    assert answer.headline.startswith("No earlier outages on RPD `NODE4`")
    assert "none between Sun Nov 1 13:00, when the data begins, and the one that began Wed Nov 4" in answer.headline
    assert "earlier" not in town.answer(start=NOW - 3 * DAY, end=NOW - DAY, about=("rpd", "NODE4")).headline
    assert "earlier" not in town.operator.ask("any outages on NODE4 yesterday?").headline


@pytest.mark.parametrize(
    ("modems", "lines", "headline"),
    [
        ((IT,), (), f"That is modem `{IT}`."),
        ((IT, OTHER), (), f"That is 2 modems: `{IT}` and `{OTHER}`."),
        ((IT,), T4S, f"Modem `{IT}` had 1 T4 timeout."),
        ((OTHER,), T4S, f"Modem `{OTHER}` had no T4 timeouts."),
        ((OTHER,), (Having("cm_mac", Count(where=T4S)),), f"Modem `{OTHER}` did not have T4 timeouts."),
        ((IT, OTHER), T4S, f"1 modem among modems `{IT}` and `{OTHER}` had T4 timeouts: `{IT}`."),
    ],
)
def test_what_is_listed_may_be_what_was_named(town, modems, lines, headline):
    assert town.reply(Select((Is("cm_mac", modems), *lines), group_by=BY_MODEM)).headline == headline


def test_one_is_singular(town):
    assert town.reply(Select(T4S, group_by=(BY_DAY,), measure=Count())).headline.startswith("1 T4 timeout, across")
    once = Having("cm_mac", Count(where=T4S), Bounds(low=1, high=1))
    assert "had exactly 1 T4 timeout:" in town.reply(Select((once,), group_by=BY_MODEM)).headline


def test_a_bare_threshold_among_incidents_is_on_their_number(town):
    where = (Having("rpd", Count(), Bounds(low=1, strict=True)), Is(CAUSE, ("outage",)))
    answer = town.reply(Select(where, group_by=("rpd",)))
    assert answer.headline == "1 RPD had more than 1 outage since Sun Nov 1 13:00: `NODE3`."
    assert town.reply(Select(where, measure=Distinct("rpd"))).value == 1
