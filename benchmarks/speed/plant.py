"""The simulated logs that are measured on. They are kept between runs, since writing them takes minutes."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from random import Random

from tools.simulator.options import Options
from tools.simulator.plant import Modem
from tools.simulator.simulation import Simulation

NOW = datetime(2026, 11, 24, 13, tzinfo=UTC)


@dataclass(frozen=True)
class Plant:
    root: Path
    modems: int
    days: int
    is_polled: bool = False  # for the last day

    @property
    def folder(self) -> Path:
        return self.root / f"{self.modems}x{self.days}{'-polled' * self.is_polled}"

    @property
    def syslog(self) -> Path:
        return self.folder / "modems.log"

    @property
    def export(self) -> Path:
        return self.folder / "vcmts.csv"

    @property
    def polls(self) -> list[Path]:
        return sorted((self.folder / "polls").iterdir())

    @property
    def data_dir(self) -> Path:
        return self.folder.with_suffix(".data")

    @cached_property
    def simulation(self) -> Simulation:
        return Simulation(end=NOW, modems=self.modems, days=self.days, options=Options(polled_days=int(self.is_polled)))

    def write(self) -> None:
        if not self.folder.exists():
            unfinished = self.folder.with_suffix(".part")
            self.simulation.write(unfinished)
            unfinished.rename(self.folder)

    def some_modems(self, count: int) -> list[Modem]:
        """Each on another RPD, so that no two questions read the same rows."""
        by_rpd = {modem.first_place.rpd: modem for modem in self.simulation.modems}
        return Random(1).sample(list(by_rpd.values()), min(count, len(by_rpd)))
