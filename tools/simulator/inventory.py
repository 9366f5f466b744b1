"""The simulated modems' labels, and the untidy export that a billing system would make of them."""

import csv
from datetime import datetime
from pathlib import Path
from random import Random
from typing import NamedTuple

from tools.simulator.plant import Modem

# Vendor, model and firmware, with how many modems in a hundred have them. The versions are made up.
_BUILDS = {
    ("Arris", "TG3492", "9.1.103"): 22,
    ("Arris", "TG3492", "9.1.116"): 12,
    ("Arris", "SB8200", "1.02.053"): 12,
    ("Technicolor", "CGM4331", "5.4p7"): 16,
    ("Technicolor", "CGM4331", "5.6p2"): 10,
    ("Hitron", "CODA-4582", "7.2.4.5"): 14,
    ("Netgear", "CM1000", "6.01.04"): 8,
    ("Netgear", "CM1000", "7.01.01"): 6,
}
_TIERS = {"Basic 100": 30, "Plus 300": 38, "Gig": 24, "Business": 8}
_STREETS = ("Alder", "Birch", "Cedar", "Dover", "Elm", "Foxglove", "Garnet", "Heron", "Ivy", "Juniper", "Kestrel")
_STREET_TYPES = ("St", "Ave", "Rd", "Ln", "Ct")
_UNLISTED, _LISTED_TWICE, _BLANK, _MISSPELT = 0.01, 0.005, 0.015, 0.08


class Labels(NamedTuple):
    vendor: str
    model: str
    firmware: str
    account: str
    address: str
    tier: str


def assign_labels(modems: list[Modem], random: Random) -> dict[str, Labels]:
    """By MAC address. Neighbours share a few streets, and nothing else follows the node."""
    builds = random.choices(list(_BUILDS), list(_BUILDS.values()), k=len(modems))
    tiers = random.choices(list(_TIERS), list(_TIERS.values()), k=len(modems))
    accounts = random.sample(range(10**7, 10**8), len(modems))
    labels = {}
    for index, modem in enumerate(modems):
        street, house = divmod(index, 15)
        lap, name = divmod(street, len(_STREETS))
        block, street_type = divmod(lap, len(_STREET_TYPES))
        address = f"{100 * (block + 1) + 2 * house} {_STREETS[name]} {_STREET_TYPES[street_type]}"
        if random.random() < 0.1:
            address += f", Apt {random.randint(1, 12)}"
        labels[modem.mac] = Labels(*builds[index], f"00{accounts[index]}", address, tiers[index])
    return labels


def write_inventory(path: Path, modems: list[Modem], labels: dict[str, Labels], time: datetime, random: Random) -> None:
    """Some modems are missing or listed twice, some cells are blank, and case and spacing vary."""
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        rows = csv.writer(file)
        rows.writerow(["Modem MAC", "Node", "Vendor", "Model", "Firmware", "Account", "Address", "Tier"])
        for modem in modems:
            if random.random() >= _UNLISTED:
                cells = [modem.place_at(time).rpd, *(_as_typed(value, random) for value in labels[modem.mac])]
                for _ in range(1 + (random.random() < _LISTED_TWICE)):
                    rows.writerow([_spelling(modem.mac, random), *cells])


def _as_typed(value: str, random: Random) -> str:
    luck = random.random()
    if luck < _BLANK:
        return random.choice(("", "N/A"))
    return random.choice((value.upper(), value.lower(), f"{value} ")) if luck < _BLANK + _MISSPELT else value


def _spelling(mac: str, random: Random) -> str:
    bare = mac.replace(":", "")
    return random.choice((mac, mac.upper(), bare.upper(), f"{bare[:4]}.{bare[4:8]}.{bare[8:]}"))
