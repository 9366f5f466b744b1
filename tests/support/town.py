"""A plant to stage incidents in: two CMTSes, each with two MAC domains of three RPDs of twenty modems."""

from datetime import timedelta
from itertools import cycle

from benchmarks.accuracy.truth import NOW, ZONE
from orchestration.report.diagnosis.incidents import incidents_answer
from tools.diagnosis.incidents import find_incidents
from tools.query.model import Diagnose, Diagnosis, Is
from tools.query.values import Window
from tools.simulator import happenings
from tools.simulator.happenings import Event
from tools.simulator.plant import Modem, Place
from tools.simulator.simulation import log_line

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)

MODEMS = [
    Modem(
        f"02:00:00:00:{rpd:02x}:{number:02x}",
        f"10.7.{rpd}.{number + 1}",
        (),
        Place(f"NODE{rpd}", f"0x{0x10000 * (1 + rpd // 3):08x}", "", f"02:00:00:ff:00:0{rpd // 6}"),
    )
    for rpd in range(12)
    for number in range(20)
]


def on(*rpds, each=20):
    return [modem for rpd in rpds for modem in MODEMS[20 * rpd : 20 * rpd + each]]


def burst(modems, messages, start, length=30 * MINUTE):
    """Each modem logs each of the messages, and the lines are spread evenly."""
    said = [(modem, message) for message in messages for modem in modems]
    return [Event(start + length * index / len(said), *pair) for index, pair in enumerate(said)]


def quiet(history=3 * DAY, placed=MODEMS):
    """Registrations, then a stray T3 every half hour and a routine line every ten minutes."""
    start, strays = NOW - history, cycle(MODEMS[7 * index % len(MODEMS)] for index in range(0, 10_000, 7))
    return [
        *(Event(start, modem, happenings.ONLINE) for modem in placed),
        *burst(MODEMS, [happenings.PROFILE_CHANGE], start, 5 * MINUTE),
        *(
            Event(start + step * 10 * MINUTE, next(strays), happenings.DHCP_RENEW if step % 3 else happenings.T3)
            for step in range(history // (10 * MINUTE))
        ),
    ]


class Town:
    def __init__(self, operator):
        self.operator = operator

    def logs(self, *groups):
        self.operator.ingest([log_line(event) for group in groups for event in group])
        return self

    @property
    def data(self):
        return self.operator.service.dataset(self.operator.dataset)

    def query(self, start=NOW - DAY, end=NOW, about=None, lines=(), **changes):
        """`about` is an entity type and a name."""
        scopes = (Is(about[0], about[1:]),) if about else ()
        windows = (Window(start=start, end=end),) if start else ()
        query = Diagnose((*scopes, *lines), name=Diagnosis.INCIDENTS, zone=ZONE.key, dataset=self.operator.dataset)
        return query.during(*windows).but(**changes)

    def incidents(self, now=NOW, **asked):
        return find_incidents(self.query(**asked), self.data, now).incidents

    def blamed(self, **asked):
        return [(incident.entity, incident.cause) for incident in self.incidents(**asked)]

    def answer(self, now=NOW, **asked):
        query = self.query(**asked)
        return incidents_answer(query, find_incidents(query, self.data, now), self.data)
