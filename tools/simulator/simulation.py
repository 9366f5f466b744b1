"""One seeded run of the plant: its ground truth, and the log files that it would have written."""

import csv
import heapq
import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from pathlib import Path
from random import Random

from tools.severity import LEVELS
from tools.simulator import happenings
from tools.simulator.happenings import Event
from tools.simulator.plant import build_plant

_LOCAL0 = 16 << 3
_by_time = attrgetter("time")


class Simulation:
    def __init__(self, *, end: datetime, modems: int = 800, days: int = 7, seed: int = 1) -> None:
        self.end = end.astimezone(UTC).replace(microsecond=0)
        self.start = self.end - timedelta(days=days)
        self._seed = seed
        random = Random(seed)
        self.modems = build_plant(modems, self.start, self.end, random)
        self.incidents = happenings.plan_incidents(self.modems, end.replace(microsecond=0), days, random)

    def events(self) -> Iterator[Event]:
        """Oldest first. Noise is made an hour at a time, so that a large plant needs little memory."""
        random = Random(self._seed)
        planned = list(happenings.registrations(self.modems, self.start))
        for incident in self.incidents:
            planned += happenings.symptoms(incident, random)
        return heapq.merge(sorted(planned, key=_by_time), self._noise(random), key=_by_time)

    def _noise(self, random: Random) -> Iterator[Event]:
        hour = timedelta(hours=1)
        for index in range((self.end - self.start) // hour):
            start = self.start + index * hour
            yield from sorted(happenings.background(self.modems, start, start + hour, random), key=_by_time)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "modems.log").open("w") as syslog, (folder / "vcmts.csv").open("w", newline="") as export:
            rows = csv.writer(export)
            rows.writerow(["_source.log", "_source.pod_name"])
            for event in self.events():
                if event.message.event_id:
                    syslog.write(log_line(event) + "\n")
                else:
                    rows.writerow([log_line(event), event.modem.place_at(event.time).pod])


def log_line(event: Event) -> str:
    modem, message, place = event.modem, event.message, event.modem.place_at(event.time)
    time = event.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if message.event_id:
        return (
            f"<{_LOCAL0 + LEVELS.index(message.severity)}>{time} {modem.ip} CABLEMODEM[DOCSIS]: <{message.event_id}> "
            f"{message.text};CM-MAC={modem.mac};CMTS-MAC={place.cmts};CM-QOS=1.1;CM-VER=3.1;"
        )
    body = {"Severity": message.severity.upper(), "Message": message.text, "CmMacAddress": modem.mac}
    if message is happenings.ONLINE:
        body |= {"CmIpAddress": modem.ip, "MdId": place.md_id, "RpdName": place.rpd}
    elif message is happenings.LOCK_LOSS:
        body |= {"Message": "CM-STATUS report", "CmStatusEvent": message.text}
    elif event.cpe:
        body |= {"CpeMacAddress": event.cpe.mac, "CpeIpAddress": event.cpe.ip}
    return f"{time} stdout F {json.dumps(body)}"
