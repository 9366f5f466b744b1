"""One search of the whole plant, from reading the store to finished incidents."""

from datetime import datetime

from tools.diagnosis.incident import Incident
from tools.diagnosis.search.describing import Describer
from tools.diagnosis.search.detection import Observations, episodes
from tools.store.dataset import Dataset

METHOD = 1  # raise it when the search would find something else in the same data: kept incidents are then found anew


def search(seen: Observations, data: Dataset, horizon: datetime) -> list[Incident]:
    return Describer(episodes(seen), seen, data, horizon).incidents()
