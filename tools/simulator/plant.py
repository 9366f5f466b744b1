"""The simulated plant's topology."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from ipaddress import IPv4Address, IPv6Address
from random import Random

_HUBS = ("NRTH", "LAKE", "MILL", "PARK", "WEST", "VALE", "PORT", "HILL")
_VENDOR_PREFIXES = (0x02A41B, 0x06C37E, 0x0A5D92, 0x0E71F4)  # locally administered, so no real device has one
_MODEMS_PER_RPD = (24, 56)
_RPDS_PER_DOMAIN, _DOMAINS_PER_POD, _PODS_PER_CMTS = 3, 2, 2


@dataclass(frozen=True, slots=True)
class Place:
    rpd: str
    md_id: str
    pod: str
    cmts: str


@dataclass(frozen=True, slots=True)
class Cpe:
    mac: str
    ip: str


@dataclass(frozen=True, slots=True)
class Modem:
    mac: str
    ip: str
    cpes: tuple[Cpe, ...]
    first_place: Place
    move: tuple[datetime, Place] | None = None

    def place_at(self, time: datetime) -> Place:
        return self.move[1] if self.move and time >= self.move[0] else self.first_place


def build_plant(size: int, start: datetime, end: datetime, random: Random) -> list[Modem]:
    """About one modem in a hundred is moved to another RPD along the way, as in a node split."""
    serials = random.sample(range(1 << 24), size)
    modems: list[Modem] = []
    places: list[Place] = []
    while len(modems) < size:
        places.append(_place(len(places)))
        for serial in serials[len(modems) : len(modems) + random.randint(*_MODEMS_PER_RPD)]:
            modems.append(_modem(len(modems), serial, places[-1], random))
    for index in random.sample(range(size), size // 100):
        moved_at = start + timedelta(seconds=int((end - start).total_seconds() * random.uniform(0.3, 0.7)))
        destination = random.choice(places)
        if destination != modems[index].first_place:
            modems[index] = replace(modems[index], move=(moved_at, destination))
    return modems


def _place(index: int) -> Place:
    domain = index // _RPDS_PER_DOMAIN
    pod = domain // _DOMAINS_PER_POD
    cmts = pod // _PODS_PER_CMTS
    lap, hub = divmod(domain, len(_HUBS))
    return Place(
        rpd=f"{_HUBS[hub]}{lap * _RPDS_PER_DOMAIN + index % _RPDS_PER_DOMAIN + 1:02}A01",
        md_id=f"0x{0x51010000 + (domain << 16):08x}",
        pod=f"pg-{21 + cmts}-{1 + pod % _PODS_PER_CMTS}",
        cmts=_mac(0x02C0DE, 0x10A000 + cmts),
    )


def _modem(index: int, serial: int, place: Place, random: Random) -> Modem:
    cpes = [Cpe(_mac(0x12B0C4, serial), str(IPv4Address("100.64.0.10") + index))]
    if random.random() < 0.3:
        cpes.append(Cpe(_mac(0x16E2D8, serial), str(IPv6Address("2001:db8::1") + (index + 1 << 64))))
    return Modem(
        _mac(random.choice(_VENDOR_PREFIXES), serial), str(IPv4Address("10.8.0.10") + index), tuple(cpes), place
    )


def _mac(prefix: int, serial: int) -> str:
    return (prefix << 24 | serial).to_bytes(6).hex(":")
