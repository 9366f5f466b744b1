import pytest

from benchmarks.accuracy.truth import NOW, simulation
from tests.support.town import DAY, HOUR, MINUTE, MODEMS, Town, burst, on, quiet
from tools.diagnosis.causes import SIGNATURES, likely_cause
from tools.diagnosis.incident import Sighting
from tools.query.model import Is, of_kind
from tools.simulator import happenings as says

THEN = NOW - 6 * HOUR
NOISE, OUTAGE, NO_ADDRESS = [says.T3] * 4, [says.SYNC_LOSS, says.T4], [says.DHCP_FAILURE] * 2
DOMAIN, CMTS = "0x00010000", "02:00:00:ff:00:00"


@pytest.fixture
def town(operator):
    return Town(operator)


def test_a_simulated_weeks_incidents_are_found_and_nothing_else(simulated):
    found = Town(simulated).incidents(start=NOW - 7 * DAY)
    planned = sorted(simulation().incidents, key=lambda incident: incident.start)
    found = sorted(found, key=lambda incident: incident.start)
    assert [(i.entity, i.cause) for i in found] == [(i.entity, i.cause) for i in planned]
    assert all(abs(ours.start - real.start) < 10 * MINUTE for ours, real in zip(found, planned, strict=True))


@pytest.mark.parametrize(
    ("modems", "element", "total"),
    [
        (on(1, each=5), "NODE1", 20),
        (on(0, 1, 2, each=5), DOMAIN, 60),
        (on(0) + on(1, 2, each=6), DOMAIN, 60),
        (on(*range(6), each=5), CMTS, 120),
        (on(*range(12), each=5), "fleet", 240),
    ],
)
def test_one_event_is_one_incident_on_the_narrowest_element_that_explains_it(town, modems, element, total):
    [incident] = town.logs(quiet(), burst(modems, OUTAGE, THEN, 6 * MINUTE)).incidents()
    assert (incident.entity, incident.cause, incident.start) == (element, "outage", THEN)
    assert (set(incident.modems), incident.modems_total) == ({modem.mac for modem in modems}, total)


def test_one_loud_modem_does_not_convict_its_node(town):
    town.logs(quiet(), burst(on(3, each=1), NOISE * 10 + OUTAGE * 3, THEN), burst(on(3)[5:7], [says.T3], THEN))
    assert town.blamed() == [(on(3)[0].mac, "drop_or_home")]


def test_two_at_once_stay_two_whether_side_by_side_or_one_inside_the_other(town):
    town.logs(
        quiet(),
        burst(on(6), NOISE, THEN),
        burst(on(7, each=15), NOISE, THEN + 10 * MINUTE),
        burst(on(0, 1, 2, each=18), [says.LOCK_LOSS, says.MDD_TIMEOUT], THEN),
        burst(on(1, each=12), NOISE, THEN),
    )
    noisy = [(node, "upstream_noise") for node in ("NODE6", "NODE7", "NODE1")]
    assert town.blamed() == [(DOMAIN, "downstream_impairment"), *noisy]


def test_trouble_that_returns_after_hours_is_a_new_incident(town):
    town.logs(quiet(), burst(on(2), NOISE, THEN - 5 * HOUR), burst(on(2), NOISE, THEN))
    assert sorted(incident.start for incident in town.incidents()) == [THEN - 5 * HOUR, THEN]


def test_a_burst_of_routine_events_is_none(town):
    assert town.logs(quiet(), burst(MODEMS, [says.PROFILE_CHANGE, says.DHCP_RENEW] * 2, THEN)).blamed() == []


def test_what_is_always_noisy_is_no_incident_until_it_gets_far_worse(town):
    modem = on(9, each=1)
    town.logs(
        quiet(), burst(on(4), [says.T3] * 72, NOW - 3 * DAY, 3 * DAY), burst(modem, NOISE * 200, NOW - 3 * DAY, 3 * DAY)
    )
    assert town.blamed() == []
    town.logs(burst(on(4), NOISE * 4, THEN), burst(modem, NOISE * 50, THEN))
    assert town.blamed() == [("NODE4", "upstream_noise"), (modem[0].mac, "drop_or_home")]


def test_an_incident_keeps_its_own_edges_when_the_window_cuts_it(town):
    town.logs(quiet(), burst(on(5), NOISE * 3, THEN, 3 * HOUR))
    [incident] = town.incidents(start=THEN + HOUR, end=THEN + 2 * HOUR)
    assert (incident.start, incident.end) == (THEN, THEN + 3 * HOUR)
    assert town.blamed(start=THEN + 4 * HOUR) == town.blamed(end=THEN) == []


def test_with_no_rpds_known_the_cmts_is_as_narrow_as_it_gets(town):
    assert town.logs(quiet(placed=[]), burst(on(1), OUTAGE, THEN)).blamed() == [(CMTS, "outage")]


def test_modems_of_unknown_place_are_no_second_incident(town):
    strays = on(1, each=5)
    town.logs(quiet(placed=[modem for modem in MODEMS if modem not in strays]), burst(on(1), OUTAGE, THEN))
    [incident] = town.incidents()
    assert (incident.entity, incident.modems_total) == ("NODE1", 15)
    assert incident.unplaced == tuple(modem.mac for modem in strays)


def test_modems_of_unknown_place_do_not_widen_the_blame(town):
    small_plant, strays = on(0, 1), on(1, each=8)
    events = quiet(placed=[modem for modem in small_plant if modem not in strays])
    town.logs([event for event in events if event.modem in small_plant], burst(on(1), NOISE, THEN))
    assert town.blamed() == [("NODE1", "upstream_noise")]


def test_a_symptom_that_two_incidents_share_is_not_a_third(town):
    first, second = on(0), on(3)
    town.logs(
        quiet(),
        burst(first, NOISE, THEN),
        burst(second, NO_ADDRESS, THEN + 10 * MINUTE),
        burst(first[:2] + second[:2] + first[2:4] + second[2:4], [says.REBOOT], THEN + 10 * MINUTE, 15 * MINUTE),
    )
    assert town.blamed() == [("NODE3", "provisioning"), ("NODE0", "upstream_noise")]


def test_an_outage_is_open_until_most_modems_are_back_and_names_the_rest(town):
    back, gone = on(2)[:17], on(2)[17:]
    town.logs(quiet(), burst(on(2), OUTAGE, THEN, 4 * MINUTE), burst(back, [says.ONLINE], THEN + 2 * HOUR, MINUTE))
    [during] = town.incidents(now=THEN + HOUR, start=THEN + 50 * MINUTE, end=THEN + HOUR)
    [after] = town.incidents(now=THEN + 3 * HOUR)
    assert (during.is_open, after.is_open, after.end) == (True, False, THEN + 2 * HOUR)
    assert set(after.not_recovered) == {modem.mac for modem in gone}
    assert after.continues(Sighting.model_validate_json(during.sighting.model_dump_json()))


def test_an_incident_is_known_again_when_its_blame_widens(town):
    town.logs(quiet(), burst(on(0), NO_ADDRESS * 2, THEN), burst(on(1, 2), NO_ADDRESS * 2, THEN + 4 * MINUTE))
    town.logs(burst(on(8), NO_ADDRESS, THEN))
    [first] = town.incidents(now=THEN + 3 * MINUTE, about=("rpd", "NODE0"))
    wider, elsewhere = town.incidents()
    assert (first.entity, wider.entity) == ("NODE0", DOMAIN)
    assert wider.continues(first)
    assert not elsewhere.continues(first)


def test_a_scope_or_kind_picks_among_the_same_incidents(town):
    town.logs(quiet(), burst(on(0, 1, 2, each=10), NO_ADDRESS, THEN), burst(on(7), NOISE, THEN))
    wide, narrow = [(DOMAIN, "provisioning")], [("NODE7", "upstream_noise")]
    assert town.blamed(about=("rpd", "NODE1")) == town.blamed(about=("cm_ip", on(2)[0].ip)) == wide
    assert town.blamed(about=("rpd", "NODE4")) == []
    assert town.blamed(lines=(Is("cmts", (CMTS,), excluded=True),)) == narrow
    assert town.blamed(lines=of_kind("t3_timeout")) == narrow


@pytest.mark.parametrize(
    ("amounts", "cause"),
    [
        ({"sync_loss": 10, "t4_timeout": 8, "t3_timeout": 12, "mdd_timeout": 8}, "outage"),
        ({"t3_timeout": 22, "t4_timeout": 6, "partial_service": 8}, "upstream_noise"),
        ({"lock_loss": 12, "mdd_timeout": 10, "sync_loss": 8}, "downstream_impairment"),
        ({"battery": 8, "sync_loss": 10, "t4_timeout": 10}, "power"),
        ({"dhcp_failure": 14, "reboot": 10}, "provisioning"),
        ({"reboot": 10}, "unknown"),
        ({"partial_service": 10}, "unknown"),
        ({"t3_timeout": 10, "lock_loss": 10}, "unknown"),
        ({"a_kind_of_the_site": 10}, "unknown"),
    ],
)
def test_the_mix_of_symptoms_names_the_cause_or_admits_that_it_cannot(amounts, cause):
    assert likely_cause(amounts) == cause


def test_signatures_name_only_kinds_that_are_faults(service):
    named = {kind for signature in SIGNATURES.values() for kind in signature.weights}
    assert named <= set(service.dataset().knowledge.fault_kinds)
