import csv
import hashlib
from collections import Counter
from datetime import UTC, datetime

import pytest

from tools.simulator.options import EVERYTHING, Options
from tools.simulator.scenario import Scenario
from tools.simulator.simulation import Simulation, log_line

END = datetime(2026, 6, 1, 12, tzinfo=UTC)


def lines(**options):
    return [log_line(event) for event in Simulation(end=END, modems=60, days=2, **options).events()]


def test_the_seed_decides_everything():
    assert lines(seed=3) == lines(seed=3) != lines(seed=4)


def test_events_are_in_order_and_inside_the_period():
    simulation = Simulation(end=END, modems=150, days=7)
    times = [event.time for event in simulation.events()]
    assert times == sorted(times)
    assert simulation.start <= times[0] < times[-1] <= END
    assert len({modem.mac for modem in simulation.modems}) == 150
    assert len({incident.cause for incident in simulation.incidents}) == 6


def test_without_options_a_seed_gives_the_files_that_the_question_sets_were_made_from(tmp_path):
    Simulation(end=END, modems=150, days=7, seed=3).write(tmp_path)
    written = b"".join(path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert hashlib.sha256(written).hexdigest()[:16] == "1d4359667903b4ce"


@pytest.fixture(scope="module")
def full():
    return Simulation(end=END, modems=300, days=4, options=EVERYTHING)


def test_polls_agree_with_the_ground_truth(full):
    polls = dict(full.polls.tables())
    assert full.polls.lost and set(polls) == set(full.polls.times) - set(full.polls.lost)
    assert {time: len(poll) for time, poll in polls.items() if len(poll) < 300} == full.polls.partial != {}
    last = polls[END].to_pylist()
    out = {row["MAC Address"]: row["MAC State"] for row in last if row["US SNR (dB)"] is None}
    assert out == {mac: absence.mac_state for mac, absence in full.offline_at(END).items()}
    assert {"silent_outage", "straggler", "stuck"} <= {absence.reason for absence in full.offline_at(END).values()}
    bad = {row["MAC Address"] for row in last if (row["US SNR (dB)"] or 99) < 27 or (row["DS MER (dB)"] or 99) < 33}
    assert bad == {home.modem.mac for home in full.bad_homes} - set(out) != set()


def test_a_silent_outage_has_no_line(full):
    events = list(full.events())
    assert [outage.end > END for outage in full.silent_outages] == [False, True]
    for outage in full.silent_outages:
        assert not [
            event for event in events if outage.start <= event.time < outage.end and event.modem in outage.modems
        ]


def test_an_impairment_is_on_one_channel(full):
    events = [event for event in full.events() if event.channel]
    assert len(full.impaired_channels) == 2
    for incident, channel in full.impaired_channels.items():
        named = Counter(event.channel for event in events if incident.start <= event.time < incident.end)
        assert named[channel] > 0.7 * named.total()


def test_a_burst_follows_a_firmware_across_nodes():
    scenario = Scenario(end=END, seed=2, incidents=4, modems=400, days=3, options=Options(firmware_bursts=1))
    [burst] = scenario.firmware_bursts
    during = [event for event in scenario.events() if burst.start <= event.time < burst.end]
    assert {event.modem for event in during if event.message.kind == "reboot"} >= set(burst.modems)
    assert {scenario.labels[modem.mac].firmware for modem in burst.modems} == {burst.entity}
    assert len({modem.first_place.rpd for modem in burst.modems}) > 3


def test_the_inventory_is_untidy_but_true(full, tmp_path):
    full.write(tmp_path)
    with (tmp_path / "inventory.csv").open(encoding="utf-8-sig") as file:
        vendors = {row["Vendor"] for row in csv.DictReader(file)}
    assert {"Arris", "ARRIS"} <= vendors
    assert {vendor.strip().title() for vendor in vendors} - {"", "N/A"} == {one.vendor for one in full.labels.values()}
