from random import Random

import pytest

from benchmarks.accuracy.truth import NOW
from tests.support.operator import Operator
from tests.support.town import HOUR, MODEMS, Town, burst, inventory, on, quiet, running
from tools.query.keys import CAUSE
from tools.query.model import Count, Diagnose, Diagnosis, Having, HitBy, Is, of_kind
from tools.query.values import Bounds
from tools.simulator import happenings as says


@pytest.fixture(scope="module")
def town(service, tmp_path_factory):
    random = Random(1)
    usual = [e._replace(channel=random.randint(1, 4)) if e.message is says.T3 else e for e in quiet()]
    noise = [event._replace(channel=3) for event in burst(on(1), [says.T3] * 6, NOW - 6 * HOUR)]
    return Town(Operator(service, "in common", tmp_path_factory.mktemp("common"))).logs(usual, noise).loads(inventory())


def named(modems):
    return Is("cm_mac", tuple(modem.mac for modem in modems))


def ask(town, *where):
    return town.reply(Diagnose(where, name=Diagnosis.IN_COMMON))


@pytest.mark.parametrize(
    ("where", "values"),
    [
        (named(on(4, each=10)), ["NODE4"]),
        (named(running("2.0")[::2]), ["2.0"]),
        (named([modem for modem in running("2.0") if modem in on(*range(6))]), ["2.0", "02:00:00:ff:00:00"]),
        (HitBy((Is(CAUSE, ("upstream_noise",)),)), ["NODE1", "3"]),
        (Having("cm_mac", Count(where=of_kind("t3_timeout")), Bounds(low=6)), ["NODE1", "3"]),
    ],
)
def test_what_is_over_represented_is_named_once(town, where, values):
    assert [row["value"] for row in ask(town, where).rows] == values


def test_the_finding_leads_the_headline(town):
    headline = ask(town, named(running("2.0")[:20] + on(9)[:2])).headline
    assert headline == "20 of the 22 modems have Firmware `2.0`, against 12.8% of the others."


def test_random_groups_share_nothing(town):
    random = Random(2)
    answers = [ask(town, named(random.sample(MODEMS, size))) for size in (5, 15, 40, 100) * 5]
    assert sum(not answer.headline.startswith("Nothing stands out") for answer in answers) <= 1


@pytest.mark.parametrize(
    ("modems", "headline"),
    [(on(4, each=1), "Only one modem"), (on(4, each=2), "could be chance"), (MODEMS, "none to compare them with")],
)
def test_too_few_or_too_many_are_not_judged(town, modems, headline):
    assert headline in ask(town, named(modems)).headline
