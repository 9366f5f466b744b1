"""Holds the incidents found in a scenario's logs against those that were planned."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.requests import IngestRequest
from bot.service import Service
from tools.diagnosis.incident import Incident
from tools.diagnosis.incidents import find_incidents
from tools.query.keys import LABEL
from tools.query.model import Diagnose, Diagnosis
from tools.query.values import Window
from tools.simulator.scenario import Planned, Scenario

END = datetime(2026, 5, 18, tzinfo=UTC)
_DAY = timedelta(days=1)
_CLOSE = timedelta(minutes=20)


@dataclass(frozen=True)
class Verdict:
    planned: Planned
    found: Incident | None  # on the right element, at the right time
    channel: int | None = None  # that was impaired
    is_silent: bool = False

    @property
    def has_right_cause(self) -> bool:
        return bool(self.found and self.found.cause == self.planned.incident.cause)

    @property
    def has_right_start(self) -> bool:
        return bool(self.found and abs(self.found.start - self.planned.incident.start) <= _CLOSE)


@dataclass
class Score:
    verdicts: list[Verdict] = field(default_factory=list)
    extra: list[Incident] = field(default_factory=list)  # false, wrongly blamed, or a second report of one event


def score(scenario: Scenario, service: Service, dataset: str, folder: Path) -> Score:
    scenario.write(folder)
    service.ingest(IngestRequest(paths=[folder], dataset=dataset))
    result = Score(extra=list(_found_day_by_day(scenario, service, dataset)))
    unlogged = (*scenario.silent_outages, *scenario.firmware_bursts)
    for planned in (*scenario.planned, *(Planned(one, is_faint=False, is_overlapping=False) for one in unlogged)):
        found = next((incident for incident in result.extra if _is_the_same(planned, incident, scenario)), None)
        channel, is_silent = (
            scenario.impaired_channels.get(planned.incident),
            planned.incident in scenario.silent_outages,
        )
        result.verdicts.append(Verdict(planned, found, channel, is_silent))
        result.extra = [incident for incident in result.extra if incident is not found]
    return result


def _found_day_by_day(scenario: Scenario, service: Service, dataset: str) -> Iterator[Incident]:
    """Each day is asked about at its end, with no sight of later lines. The last word on an incident stands."""
    reported: list[Incident] = []
    for day in range((scenario.end - scenario.start) // _DAY):
        window = Window(start=scenario.start + day * _DAY, end=scenario.start + (day + 1) * _DAY)
        query = Diagnose(name=Diagnosis.INCIDENTS, dataset=dataset).during(window)
        found = find_incidents(query, service.dataset(dataset), scenario.start + (day + 1) * _DAY).incidents
        yield from (earlier for earlier in reported if not any(later.continues(earlier) for later in found))
        reported = list(found)
    yield from reported


def _is_the_same(planned: Planned, found: Incident, scenario: Scenario) -> bool:
    """Two elements that hold the very same modems can't be told apart, so either is right."""
    truth = planned.incident
    if found.start >= truth.end or found.end <= truth.start or found.entity_type == "fleet":
        return False
    if found.is_of_label or truth.cause == "shared_label":
        blamed_label = (found.entity_type.lower(), found.entity.lower())
        return blamed_label == (LABEL + truth.entity_type, truth.entity.lower())
    blamed = scenario.members(found.entity_type, found.entity, truth.start)
    return blamed == scenario.members(truth.entity_type, truth.entity, truth.start)
