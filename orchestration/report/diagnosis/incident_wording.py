"""The words for one incident."""

from collections.abc import Iterator

from config.knowledge import MODEM
from orchestration.report import figures
from orchestration.report.wording import Wording, code, counted, listed, minute, sentence, some_names
from tools.diagnosis.causes import SIGNATURES
from tools.diagnosis.incident import UNNAMED, WHOLE_PLANT, Incident
from tools.diagnosis.periods import Period

_MOST_SYMPTOMS = 3


class IncidentWording:
    def __init__(self, incident: Incident, zone: str, words: Wording) -> None:
        self._incident, self._zone, self._words = incident, zone, words
        self._is_shared = incident.entity_type != MODEM

    def what(self) -> str:
        """Such as "outage on RPD `NRTH03A01`"."""
        incident, label = self._incident, SIGNATURES[self._incident.cause].label
        if incident.entity_type == WHOLE_PLANT:
            return f"{label} across the plant"
        if incident.entity == UNNAMED and not self._is_shared:
            return f"{label} in this log"
        element = figures.name_of(incident.entity_type, incident.entity, self._words)
        return f"{label} {'on' if self._is_shared else 'at'} {element}"

    def size_and_time(self) -> str:
        incident = self._incident
        when = figures.span(Period(incident.start, incident.end), self._zone)
        if incident.is_open:
            when = f"open since {minute(incident.start, self._zone)}"
        size = f"{incident.modems_affected:,} of {self._words.number_of(incident.modems_total, MODEM)}, "
        return size * self._is_shared + when

    def details(self) -> list[str]:
        extent = self._extent() if self._is_shared else [self._neighbours()]
        return [self._evidence(), *extent, *self._recovery(), f"Check {SIGNATURES[self._incident.cause].next_check}."]

    def _evidence(self) -> str:
        symptoms, usual = self._incident.symptoms, self._incident.usual_events
        amounts = [f"{s.events:,} {self._words.kind(s.kind, s.events)}" for s in symptoms[:_MOST_SYMPTOMS]]
        if rest := sum(symptom.events for symptom in symptoms[_MOST_SYMPTOMS:]):
            amounts.append(counted(rest, "other fault"))
        if usual is None:
            return f"{listed(amounts)}."
        norm = "under 1 fault" if usual < 1 else f"about {counted(round(usual), 'fault')}"
        return f"{listed(amounts)}, where {norm} would be usual."

    def _extent(self) -> Iterator[str]:
        incident = self._incident
        yield (
            f"Mostly on {self._words.scope(incident.parts)}."
            if incident.parts
            else f"Worst hit: {some_names(incident.modems)}."
        )
        if incident.unplaced:
            level = self._words.noun(incident.entity_type, 1)
            yield f"Hit at the same time, but with no known {level}: {some_names(incident.unplaced)}."

    def _neighbours(self) -> str:
        incident = self._incident
        if not incident.neighbours:
            return "With no neighbours in these logs, I can't tell the home from the plant."
        places = (f"on {self._words.noun(type_, 1)} {code(name)}" for type_, name in incident.within.items())
        return f"It is not shared by the {counted(incident.neighbours, 'other modem')} {next(places, 'in these logs')}."

    def _recovery(self) -> list[str]:
        incident, missing = self._incident, self._incident.not_recovered
        if not missing:
            return ["The faults have stopped."]
        if incident.is_open and 2 * len(missing) > incident.modems_affected:
            return []  # that is what "open" means; the names are news only once most have recovered
        who = f" from {self._words.number_of(len(missing), MODEM)}: {some_names(missing)}" if self._is_shared else ""
        return [sentence(f"no sign of recovery{' yet' * incident.is_open}{who}")]
