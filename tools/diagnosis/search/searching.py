"""One search of the whole plant, from what was observed to finished incidents."""

from datetime import datetime

from tools.diagnosis.incident import UNNAMED, Incident
from tools.diagnosis.recovery import with_later_recoveries
from tools.diagnosis.search.channels import impaired_channels
from tools.diagnosis.search.describing import Describer
from tools.diagnosis.search.detection import Observations, episodes
from tools.diagnosis.search.merging import with_alarms, with_silent_outages
from tools.diagnosis.search.observing import polled_period
from tools.diagnosis.search.rpd_alarms import ALARM, rpd_outages
from tools.diagnosis.search.silence import silent_outages
from tools.store.dataset import Dataset

METHOD = 3  # raise it when the search would find something else in the same data: kept incidents are then found anew


def search(seen: Observations, data: Dataset, horizon: datetime, *, lines_only: bool = False) -> list[Incident]:
    found = Describer(episodes(seen), seen, data, horizon).incidents()
    found = [incident.but(channels=impaired_channels(incident, data)) for incident in found]
    if lines_only:
        return found
    if polled := polled_period(data):
        found = with_silent_outages(found, silent_outages(seen, data, polled, horizon))
    if alarms := list(rpd_outages(seen, data, horizon, has_polls=bool(polled))):
        # In a log that names no modem, the alarms were also taken for one device's faults.
        found = with_alarms([i for i in found if i.entity != UNNAMED or i.symptoms[0].kind != ALARM], alarms)
    return with_later_recoveries(found, data, horizon) if polled else found
