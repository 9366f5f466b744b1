"""A diagnosis honours a label, a field or another result, or says that it can't."""

import pytest

from benchmarks.accuracy.truth import NOW
from config.errors import UserError
from tests.support.findings import DAY, HOUR, T3S, logged, modem, nodes, registered, steady_feed
from tests.support.town import Town, burst, on, quiet
from tools.diagnosis.card import modem_card
from tools.diagnosis.comparison import compare
from tools.diagnosis.handover import hand_over
from tools.diagnosis.incidents import find_incidents
from tools.diagnosis.rates import rates_per_modem
from tools.diagnosis.trend import getting_worse
from tools.query.model import Aggregate, Count, Diagnose, Diagnosis, Is, MemberOf, Rate, Select
from tools.simulator import happenings

VENDOR = "label:Vendor"
ARRIS, HITRON = Is(VENDOR, ("arris",)), Is(VENDOR, ("hitron",))


@pytest.fixture
def data(operator):
    """An Arris and a Hitron on one node, and a logger that has lately turned noisy."""
    operator.ingest(["MAC Address,Vendor", f"{modem(1, 0)},Arris", f"{modem(1, 1)},Hitron"])
    noise = [
        registered(
            NOW - hour * HOUR - second * HOUR / 60, modem(1, 1), "NODE1", Logger=["fec", "FEC"][hour % 2], Bad="2"
        )
        for hour in range(1, 24)
        for second in range(4)
    ]
    faults = [*logged(NOW - HOUR, modem(1, 0), 3), *logged(NOW - HOUR, modem(1, 1), 5)]
    operator.ingest([*nodes(NOW - 7 * DAY, 2), *steady_feed(NOW - 7 * DAY, NOW), *noise, *faults])
    return operator.service.dataset(operator.dataset)


def test_labels_fields_and_results_are_honoured(data):
    assert compare(Diagnose((ARRIS,), name=Diagnosis.COMPARE), data, NOW).current.count == 3
    by_vendor = compare(Diagnose(name=Diagnosis.COMPARE, group_by=(VENDOR,)), data, NOW)
    assert by_vendor.current.by_subject == {"Arris": 3, "Hitron": 5}
    summed = Diagnose(name=Diagnosis.COMPARE, measure=Aggregate("sum", "field:Bad"))
    assert compare(summed, data, NOW).current.count == 184

    loggers = Diagnose((Is("severity", ("info",)),), name=Diagnosis.TREND, group_by=("field:Logger",))
    assert getting_worse(loggers, data, NOW).shifts == [("FEC", 0, 92)]

    rates = rates_per_modem(Select((*T3S, HITRON), group_by=("rpd",), measure=Rate(Count())), data, NOW)
    assert rates.rates == [("NODE1", 5, 1)]
    assert hand_over(Diagnose((ARRIS,), name=Diagnosis.DIGEST), data, NOW).total.events == 3

    worst = MemberOf(Select(T3S, group_by=("cm_mac",), measure=Count(), is_ranked=True, limit=1))
    assert modem_card(Diagnose((worst,), name=Diagnosis.CARD), data, NOW).modems == [modem(1, 1)]


def test_a_label_keeps_the_incidents_of_its_modems(operator):
    operator.ingest(["MAC Address,Vendor", *(f"{each.mac},Arris" for each in on(1)), f"{on(7)[0].mac},Hitron"])
    town = Town(operator).logs(quiet(), burst(on(1), [happenings.T3] * 6, NOW - 3 * HOUR))
    assert [entity for entity, _ in town.blamed(lines=(ARRIS,))] == ["NODE1"]
    assert town.blamed(lines=(HITRON,)) == []


@pytest.mark.parametrize("tool", [find_incidents, modem_card, hand_over])
def test_recurring_times_are_refused_where_periods_must_be_whole(operator, tool):
    query = Diagnose((Is("time:weekday", ("Monday",)),), name=Diagnosis.INCIDENTS)
    with pytest.raises(UserError, match="unbroken periods"):
        tool(query, operator.service.dataset(operator.dataset), NOW)
