"""Who has come back since an incident, by any later poll or line."""

from collections.abc import Sequence
from datetime import datetime

from config.knowledge import MODEM, OTHER_KIND
from tools.diagnosis.causes import RECOVERY_KINDS, SIGNATURES
from tools.diagnosis.incident import UNNAMED, Incident
from tools.diagnosis.search.observing import minute_of, polled_period
from tools.diagnosis.search.plant import mac_number
from tools.query.keys import KIND
from tools.query.model import Is, Select
from tools.query.values import Window
from tools.store import faults
from tools.store.dataset import Dataset
from tools.store.offline_spells import polled_online


def with_later_recoveries(incidents: Sequence[Incident], data: Dataset, now: datetime) -> list[Incident]:
    """An outage that was open only for want of news is over once half its modems are back."""
    waiting = [i for i in incidents if i.not_recovered and (not i.is_open or SIGNATURES[i.cause].stops_service)]
    if not (modems := {modem for incident in waiting for modem in incident.not_recovered} - {UNNAMED}):
        return list(incidents)
    since = min(incident.end for incident in waiting)
    heard, recovered = _healthy_lines(modems, data, Window(start=since, end=now))
    online = polled_online(data, since, now, modems) if polled_period(data) else {}

    def is_back(modem: str, incident: Incident) -> bool:
        number, end = 0 if modem == UNNAMED else mac_number(modem), minute_of(incident.end)
        if incident.cause == "power":  # a modem on battery is online, and logs as usual
            return recovered.get(number, 0) >= end
        # A CMTS may log routine lines about a modem that the polls show to be offline.
        lines = recovered if incident.polled else heard
        return max(lines.get(number, 0), online.get(number, (0, 0))[1]) >= end

    def updated(incident: Incident) -> Incident:
        down = tuple(modem for modem in incident.not_recovered if not is_back(modem, incident))
        is_over = len(down) < len(incident.not_recovered) and 2 * len(down) < incident.modems_affected
        return incident.but(not_recovered=down, is_open=incident.is_open and not is_over)

    return [updated(incident) if any(incident is one for one in waiting) else incident for incident in incidents]


def _healthy_lines(modems: set[str], data: Dataset, window: Window) -> tuple[dict[int, int], dict[int, int]]:
    """The minute of each modem's last one, and of its last recovery."""
    no_fault = Is(KIND, (*data.knowledge.fault_kinds, OTHER_KIND), excluded=True)
    signs = faults.signs_of_health(data, Select((Is(MODEM, tuple(modems)), no_fault)).during(window), RECOVERY_KINDS)
    heard: dict[int, int] = {}
    recovered: dict[int, int] = {}
    for modem, minute, is_recovery in zip(*(column.tolist() for column in signs), strict=True):
        for latest in (heard, recovered) if is_recovery else (heard,):
            latest[modem] = max(minute, latest.get(modem, 0))
    return heard, recovered
