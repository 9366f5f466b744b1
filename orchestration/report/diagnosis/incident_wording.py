"""The words for one incident."""

from collections.abc import Iterator

from config.knowledge import MODEM
from orchestration.report import figures
from orchestration.report.phrases import bounds_in_words, code, counted, listed, minute, sentence, some_names
from orchestration.report.wording import Wording
from tools.diagnosis.causes import SIGNATURES
from tools.diagnosis.incident import UNNAMED, WHOLE_PLANT, Incident
from tools.diagnosis.periods import Period
from tools.query import keys
from tools.query.model import Compare, Is, Present, Select, Where

_MOST_SYMPTOMS = 3


def minutes_in_words(minutes: float) -> str:
    """Such as "130 minutes (2 h 10 min)"."""
    whole = round(minutes)
    hours = f" ({whole // 60:,} h{f' {whole % 60} min' * bool(whole % 60)})" * (whole >= 90)
    return counted(whole, "minute") + hours


def incidents_in_words(where: Where, words: Wording, number: int = 2) -> str:
    """Such as "open outages on RPD `NRTH03A01` that lasted more than 60 minutes". It leaves out the windows."""
    noun, state, clauses, rest = "incident", "", [], []
    for predicate in where:
        match predicate:
            case Present(keys.CAUSE):  # as every incident's is
                pass
            case Is(keys.CAUSE, ("outage",), False):
                noun = "outage"
            case Is(keys.CAUSE, causes, excluded):
                labels = (signature.label for cause, signature in SIGNATURES.items() if cause in causes)
                clauses.append(f"{'other than' if excluded else 'of'} {listed(labels, 'or')}")
            case Is(keys.IS_OPEN, (value,), excluded):
                state = "open " if (value == "yes") != excluded else "cleared "
            case Is(keys.ELEMENT, names, False):
                clauses.append(f"on {some_names(names, conjunction='or')}")
            case Compare(keys.DURATION, bounds):
                clauses.append(f"lasting {bounds_in_words(bounds)} minutes")
            case Compare(keys.AFFECTED, bounds):
                clauses.append(f"of {bounds_in_words(bounds)} modems")
            case Compare(keys.START | keys.END):
                clauses.append(f"that {'began' if predicate.column == keys.START else 'cleared'} in that time")
            case _:
                rest.append(predicate)
    others = Select(tuple(rest))
    symptoms = f" with {words.events(others.lines)}" if others.lines else ""
    return f"{state}{noun}{'s' * (number != 1)}{''.join(f' {c}' for c in clauses)}{symptoms}{words.where(others.among)}"


class IncidentWording:
    def __init__(self, incident: Incident, zone: str, words: Wording) -> None:
        self._incident, self._zone, self._words = incident, zone, words
        self._is_shared = incident.entity_type != MODEM

    def what(self) -> str:
        """Such as "outage on RPD `NRTH03A01`"."""
        incident, label = self._incident, SIGNATURES[self._incident.cause].label
        if incident.entity_type == WHOLE_PLANT:
            return f"{label} across the plant"
        if incident.is_of_label:
            shared = figures.name_of(incident.entity_type, incident.entity, self._words)
            return f"{self._what_they_did()} on modems with {shared}"
        if incident.channels:
            label += f" (channel{'s' * (len(incident.channels) > 1)} {listed(map(str, incident.channels))})"
        if not incident.modems and incident.cause == "unknown":
            label = "link alarm"
        if incident.entity == UNNAMED and not self._is_shared:
            return f"{label} in this log"
        element = figures.name_of(incident.entity_type, incident.entity, self._words)
        return f"{label} {'on' if self._is_shared else 'at'} {element}"

    def _what_they_did(self) -> str:
        symptoms = self._incident.symptoms
        return f"burst of {self._words.kind(symptoms[0].kind)}" if symptoms else "loss of service"

    def size_and_time(self) -> str:
        incident = self._incident
        when = figures.span(Period(incident.start, incident.end), self._zone)
        if incident.is_open:
            when = f"open since {minute(incident.start, self._zone)}"
        size = f"{incident.modems_affected:,} of {self._words.number_of(incident.modems_total, MODEM)}, "
        return size * (self._is_shared and incident.modems_total > 0) + when

    def details(self) -> list[str]:
        return [*self.evidence(), *self._recovery(), f"Check {SIGNATURES[self._incident.cause].next_check}."]

    def evidence(self) -> list[str]:
        return [*self._polls(), *self._faults(), *(self._extent() if self._is_shared else [self._neighbours()])]

    def _polls(self) -> Iterator[str]:
        if not (polled := self._incident.polled):
            return
        who = self._words.number_of(polled.modems, MODEM) if polled.modems else "the RPD"
        down, last = minute(polled.first_down, self._zone), minute(polled.last_down, self._zone)
        if polled.last_up:
            between = figures.span(Period(polled.last_up, polled.first_down), self._zone).replace(" to ", " and ")
            yield sentence(f"{who} went offline between the polls of {between}")
        else:
            yield f"The first poll, of {down}, found {who} offline, so it may have begun earlier."
        if not polled.first_up and self._incident.not_recovered:
            yield f"The newest poll, of {last}, shows {'them' if polled.modems else 'it'} still offline."

    def _faults(self) -> Iterator[str]:
        symptoms, usual = self._incident.symptoms, self._incident.usual_events
        if not symptoms:
            yield "No burst of faults was logged. A modem that is cut off can't report it."
            return
        amounts = [f"{s.events:,} {self._words.kind(s.kind, s.events)}" for s in symptoms[:_MOST_SYMPTOMS]]
        if rest := sum(symptom.events for symptom in symptoms[_MOST_SYMPTOMS:]):
            amounts.append(counted(rest, "other fault"))
        if usual is None:
            yield f"{listed(amounts)}."
            return
        norm = "under 1 fault" if usual < 1 else f"about {counted(round(usual), 'fault')}"
        yield f"{listed(amounts)}, where {norm} would be usual."

    def _extent(self) -> Iterator[str]:
        incident = self._incident
        if incident.is_presumed:
            yield "Only the RPD itself shows this, so I count all of its modems as affected."
        elif not incident.modems:
            yield "Its modems stayed in service." if incident.modems_total else "I know of no modems on it."
        elif incident.is_of_label:
            name = self._words.noun(incident.entity_type, 1)
            yield f"They are spread over the plant, and their neighbours with another {name} were not hit."
        elif incident.parts:
            yield f"Mostly on {self._words.scope(incident.parts)}."
        elif incident.symptoms:
            yield f"Worst hit: {some_names(incident.modems)}."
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
            is_known = not incident.has_no_all_clear
            return [
                "All are back online." if incident.polled and incident.modems else "The faults have stopped."
            ] * is_known
        if incident.is_open and 2 * len(missing) > incident.modems_affected:
            return []  # that is what "open" means; the names are news only once most have recovered
        who = f" from {self._words.number_of(len(missing), MODEM)}: {some_names(missing)}" if self._is_shared else ""
        return [sentence(f"no sign of recovery{' yet' * incident.is_open}{who}")]
