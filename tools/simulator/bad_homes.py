"""Simulated homes whose wiring is always bad. They belong on a repair list, and are no incident."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from tools.simulator.happenings import LOCK_LOSS, T3, Event, moment
from tools.simulator.plant import Modem

_SHARE = 0.006
_UPSTREAM = {"us_tx_power": 55.0, "us_rx_power": -4.0, "us_snr": 25.0}
_DOWNSTREAM = {"ds_power": -15.0, "ds_mer": 30.0}


class BadHome(NamedTuple):
    modem: Modem
    is_upstream: bool
    faults_a_day: float

    @property
    def levels(self) -> dict[str, float]:
        return _UPSTREAM if self.is_upstream else _DOWNSTREAM


def plan_bad_homes(modems: list[Modem], random: Random) -> list[BadHome]:
    chosen = random.sample(modems, max(1, round(_SHARE * len(modems))))
    return [BadHome(modem, number % 2 == 0, random.uniform(8, 25)) for number, modem in enumerate(chosen)]


def chronic_faults(home: BadHome, start: datetime, end: datetime, random: Random) -> Iterator[Event]:
    for _ in range(round(home.faults_a_day * ((end - start) / timedelta(days=1)))):
        yield Event(moment(start, end, random), home.modem, T3 if home.is_upstream else LOCK_LOSS)
