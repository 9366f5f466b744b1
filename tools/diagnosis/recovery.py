"""Who has come back since an incident was found."""

from collections.abc import Sequence
from datetime import datetime

from config.knowledge import MODEM, OTHER_KIND
from tools.diagnosis.causes import RECOVERY_KINDS
from tools.diagnosis.incident import UNNAMED, Incident
from tools.diagnosis.periods import DAY
from tools.diagnosis.search.observing import minute_of
from tools.diagnosis.search.plant import mac_number
from tools.query.keys import KIND
from tools.query.model import Is, Select
from tools.query.values import Window
from tools.store import faults
from tools.store.dataset import Dataset


def with_later_recoveries(incidents: Sequence[Incident], data: Dataset, now: datetime) -> list[Incident]:
    """A kept incident's list of modems that are not back is as old as its search."""
    stale = [i for i in incidents if i.not_recovered and not i.is_open and i.end < now - DAY / 2]
    if not (modems := {modem for incident in stale for modem in incident.not_recovered} - {UNNAMED}):
        return list(incidents)
    since = min(incident.end for incident in stale)
    no_fault = Is(KIND, (*data.knowledge.fault_kinds, OTHER_KIND), excluded=True)
    healthy = Select((Is(MODEM, tuple(modems)), no_fault)).during(Window(start=since, end=now))
    heard: dict[int, int] = {}
    recovered: dict[int, int] = {}
    signs = (column.tolist() for column in faults.signs_of_health(data, healthy, RECOVERY_KINDS))
    for modem, minute, is_recovery in zip(*signs, strict=True):
        for latest in (heard, recovered) if is_recovery else (heard,):
            latest[modem] = max(minute, latest.get(modem, 0))

    def updated(incident: Incident) -> Incident:
        latest = recovered if incident.cause == "power" else heard  # a modem on battery logs as usual
        end = minute_of(incident.end)
        down = (m for m in incident.not_recovered if m == UNNAMED or latest.get(mac_number(m), 0) < end)
        return incident.but(not_recovered=tuple(down))

    return [updated(incident) if incident in stale else incident for incident in incidents]
