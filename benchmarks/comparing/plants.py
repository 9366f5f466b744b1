"""Simulated plants, and a store to load them into."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from pathlib import Path
from random import Random

from bot.requests import IngestRequest
from bot.service import Service
from config.settings import Settings
from tools.simulator.happenings import LOCK_LOSS, T3, T4, Event, moment
from tools.simulator.plant import Modem
from tools.simulator.scenario import Scenario
from tools.simulator.simulation import Simulation
from tools.store.dataset import Dataset

NOW = datetime(2026, 6, 10, 12, tzinfo=UTC)
DAY = timedelta(days=1)

_FAULTS_A_DAY_NOW = (4, 60)
_DAYS_SINCE_ONSET = (1, 5)
_MOST_IN_A_CLUSTER = 4


class AgeingPlant(Scenario):
    """A week of logs up to `NOW`, and one more day that is held back.

    Beside a scenario's incidents and steadily bad modems, some modems degrade: their fault rate climbs in a line.
    """

    def __init__(self, *, seed: int, modems: int, degrading: int) -> None:
        super().__init__(end=NOW + DAY, seed=seed, incidents=8, modems=modems, days=8)
        random = Random(f"ageing {seed}")
        chosen = random.sample(self.modems, degrading)
        self.degrading = {modem.mac for modem in chosen}
        extra = (event for modem in chosen for event in _degradation(modem, random))
        self._every_event = sorted([*super().events(), *extra], key=attrgetter("time"))

    def events(self) -> Iterator[Event]:
        return (event for event in self._every_event if event.time < NOW)

    def faults(self, kinds: tuple[str, ...], start: datetime, end: datetime) -> Counter[str]:
        return Counter(e.modem.mac for e in self._every_event if e.message.kind in kinds and start <= e.time < end)


def _degradation(modem: Modem, random: Random) -> Iterator[Event]:
    age = random.uniform(*_DAYS_SINCE_ONSET)
    slope = math.exp(random.uniform(*map(math.log, _FAULTS_A_DAY_NOW))) / age
    days = age + 1
    for _ in range(round(slope * days**2 / 2 / ((1 + _MOST_IN_A_CLUSTER) / 2))):
        start = NOW + DAY * (days * math.sqrt(random.random()) - age)
        for _ in range(random.randint(1, _MOST_IN_A_CLUSTER)):
            time = moment(start, start + timedelta(minutes=5), random)
            yield Event(time, modem, random.choice((T3, T3, T3, T4, LOCK_LOSS)))


@contextmanager
def scratch_service() -> Iterator[Service]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(Settings(data_dir=Path(folder), timezone="UTC", planner="rules")) as service,
    ):
        yield service


def load(plant: Simulation, service: Service, dataset: str) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        plant.write(Path(folder))
        service.ingest(IngestRequest(paths=[Path(folder)], dataset=dataset))
    return service.dataset(dataset)
