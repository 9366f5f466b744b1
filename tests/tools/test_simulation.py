from datetime import UTC, datetime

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
