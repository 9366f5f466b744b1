import pytest

from benchmarks.accuracy.truth import NOW
from orchestration.report.diagnosis.insight import insight_line
from orchestration.report.wording import Wording
from tests.support.operator import Operator
from tests.support.town import HOUR, MODEMS, Town, burst, on, quiet
from tools.analysis.needs import needs_of, run_tools
from tools.diagnosis.concentration import find_concentration
from tools.query.model import Count, of_kind
from tools.simulator import happenings as says


@pytest.fixture(scope="module")
def town(service, tmp_path_factory):
    start = NOW - 3 * HOUR
    return Town(Operator(service, "insight", tmp_path_factory.mktemp("insight"))).logs(
        quiet(4 * HOUR),
        burst(on(1, each=12) * 3 + on(2, 8, each=2), [says.T4], start),
        burst(on(3, each=1) * 18 + on(5, each=2), [says.REBOOT], start),
        burst(MODEMS[::4], [says.MDD_TIMEOUT], start),
        burst(on(*range(6), each=3) + on(7, each=3), [says.DHCP_FAILURE], start),
        burst(on(4, each=6), [says.SYNC_LOSS], start),
    )


def insight(town, kind, about=None, **changes):
    query = town.query(about=about, lines=of_kind(kind)).matching().but(**{"measure": Count()} | changes)
    found = find_concentration(query, run_tools(needs_of(query), query, town.data), town.data)
    return found and insight_line(found, Wording(town.data.catalogue))


def test_it_names_the_narrowest_element_that_holds_most_of_a_result(town):
    assert insight(town, "t4_timeout") == "90% of these are on one RPD, `NODE1`, which has about 8% of the modems."
    assert insight(town, "reboot") == f"90% of these come from one modem, `{on(3)[0].mac}`."
    assert insight(town, "t4_timeout", group_by=("cm_mac",), measure=None).startswith(
        "12 of these 16 modems are on one RPD"
    )


def test_a_places_share_is_of_the_scope(town):
    assert insight(town, "t4_timeout", about=("md_id", "0x00010000")).endswith("has about 33% of the modems.")


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        pytest.param("mdd_timeout", {}, id="spread evenly"),
        pytest.param("dhcp_failure", {}, id="the place simply is that large"),
        pytest.param("t4_timeout", {"about": ("rpd", "NODE1")}, id="the place was the scope"),
        pytest.param("reboot", {"about": ("cm_mac", on(3)[0].mac)}, id="one modem was asked about"),
        pytest.param("sync_loss", {}, id="too few"),
        pytest.param("t4_timeout", {"group_by": ("rpd",)}, id="the rows say it already"),
    ],
)
def test_it_keeps_quiet_when_it_would_tell_nothing(town, kind, changes):
    assert insight(town, kind, **changes) is None
