"""The reply to "what happened?"."""

from collections.abc import Iterator
from datetime import timedelta
from zoneinfo import ZoneInfo

from pydantic import JsonValue

from config.knowledge import MODEM
from orchestration.answer import Answer, Section
from orchestration.report.wording import Wording, code, counted, listed, moment, sentence, some_names, window
from tools.analysis.result import ResultRow
from tools.diagnosis.causes import SIGNATURES
from tools.diagnosis.incident import WHOLE_PLANT, Findings, Incident
from tools.query import MAX_ROWS, LineFilter, Query
from tools.store.dataset import Dataset

_MOST_DETAILED, _MOST_LISTED, _MOST_SYMPTOMS = 3, 10, 3


def incidents_answer(query: Query, findings: Findings, data: Dataset) -> Answer:
    words, zone, incidents = Wording(data.knowledge), query.zone, findings.incidents
    query = query.but(windows=findings.windows)
    sections = [incident_section(incident, zone, words) for incident in incidents[:_MOST_DETAILED]]
    if len(incidents) > 1:
        sections = [
            section.model_copy(update={"title": f"{n}. {section.title}"}) for n, section in enumerate(sections, 1)
        ]
    if rest := list(enumerate(incidents, 1))[_MOST_DETAILED:_MOST_LISTED]:
        sections.append(Section(title="Also", lines=[f"{n}. {incident_title(i, zone, words)}" for n, i in rest]))
    if findings.nearby:
        titles = [incident_title(incident, zone, words) for incident in findings.nearby[:_MOST_DETAILED]]
        caution = "A modem that is cut off can't log anything, so it may have been affected."
        sections.append(Section(title="Around it, with no faults from this modem", lines=[*titles, caution]))
    is_cut = len(incidents) > _MOST_LISTED
    return Answer(
        status="answered",
        headline=_headline(query, findings, words),
        rows=[_row(incident, zone) for incident in incidents[:MAX_ROWS]],
        total=len(incidents),
        truncation=f"Showing the {_MOST_LISTED} most serious of {len(incidents):,} incidents." if is_cut else "",
        sections=sections,
        incidents=[incident_json(incident, zone) for incident in incidents[:MAX_ROWS]],
        notes=list(_notes(query, findings, data, words)),
        reading=_reading(query, words),
        interpretation=query,
    )


def incident_title(incident: Incident, zone: str, words: Wording) -> str:
    """Such as "Outage on RPD `NRTH03A01`, 31 of 40 modems, Mon Mar 9 09:14 to 09:40"."""
    label = SIGNATURES[incident.cause].label
    parts = [f"{label[0].upper()}{label[1:]} {_where(incident, words)}"]
    if incident.entity_type != MODEM:
        parts.append(f"{incident.modems_affected:,} of {words.number_of(incident.modems_total, MODEM)}")
    return ", ".join([*parts, _when(incident, zone)])


def incident_section(incident: Incident, zone: str, words: Wording) -> Section:
    lines = [_evidence(incident, words), *_extent(incident, words), _recovery(incident, words)]
    check = f"Check {SIGNATURES[incident.cause].next_check}."
    return Section(title=incident_title(incident, zone, words), lines=[*lines, check])


def incident_json(incident: Incident, zone: str) -> dict[str, JsonValue]:
    return {
        **_row(incident, zone),
        "open": incident.is_open,
        "kinds": [symptom.kind for symptom in incident.symptoms],
        "not_recovered": list(incident.not_recovered[:MAX_ROWS]),
    }


def _row(incident: Incident, zone: str) -> ResultRow:
    return {
        "entity_type": incident.entity_type,
        "entity": incident.entity,
        "cause": incident.cause,
        "start": incident.start.astimezone(ZoneInfo(zone)).isoformat(),
        "end": incident.end.astimezone(ZoneInfo(zone)).isoformat(),
        "modems_affected": incident.modems_affected,
        "modems_total": incident.modems_total,
    }


def _headline(query: Query, findings: Findings, words: Wording) -> str:
    incidents, where = findings.incidents, words.where(query.scopes)
    with_kinds = f" with {words.events(query.lines)}" if query.lines else ""
    if not incidents:
        faults = counted(findings.faults, "fault")
        verdict = f"{faults} logged, with no burst beyond what is usual" if findings.faults else "no faults were logged"
        return sentence(f"no incidents{with_kinds}{where}: {verdict}")
    still_open = sum(incident.is_open for incident in incidents)
    if len(incidents) == 1:
        if incidents[0].entity_type != MODEM and len(findings.last_seen) == 1:
            return f"{code(findings.last_seen[0][0])} was part of a wider incident {_where(incidents[0], words)}."
        return sentence(f"1 incident{with_kinds}{where}{', still open' * still_open}")
    return sentence(
        f"{len(incidents):,} incidents{with_kinds}{where}{f', {still_open:,} still open' * bool(still_open)}"
    )


def _where(incident: Incident, words: Wording) -> str:
    if incident.entity_type == WHOLE_PLANT:
        return "across the plant"
    preposition = "at" if incident.entity_type == MODEM else "on"
    return f"{preposition} {words.noun(incident.entity_type, 1)} {code(incident.entity)}"


def _when(incident: Incident, zone: str) -> str:
    start, end = (time.astimezone(ZoneInfo(zone)) for time in (incident.start, incident.end))
    if incident.is_open:
        return f"open since {moment(start, zone)}"
    return f"{moment(start, zone)} to {f'{end:%H:%M}' if end.date() == start.date() else moment(end, zone)}"


def _evidence(incident: Incident, words: Wording) -> str:
    shown, rest = incident.symptoms[:_MOST_SYMPTOMS], incident.symptoms[_MOST_SYMPTOMS:]
    amounts = [f"{symptom.events:,} {words.kind(symptom.kind, symptom.events)}" for symptom in shown]
    amounts += [counted(sum(symptom.events for symptom in rest), "other fault")] if rest else []
    usual = "under 1 fault" if incident.usual_events < 1 else f"about {counted(round(incident.usual_events), 'fault')}"
    return f"{listed(amounts)}, where {usual} would be usual."


def _extent(incident: Incident, words: Wording) -> Iterator[str]:
    place = next((f"{words.noun(type_, 1)} {code(name)}" for type_, name in incident.within.items()), "")
    if incident.entity_type != MODEM:
        yield f"Worst hit: {some_names(incident.modems)}."
    elif incident.cause == "drop_or_home" or incident.neighbours:
        others = counted(incident.neighbours, "other modem")
        yield f"It is not shared by the {others} {f'on {place}' if place else 'in these logs'}."
    else:
        yield "These logs hold no neighbours to compare it with, so I can't tell the home from the plant."
    if incident.unplaced:
        level = words.noun(incident.entity_type, 1)
        yield f"Also hit then, but with no known {level}: {some_names(incident.unplaced)}."


def _recovery(incident: Incident, words: Wording) -> str:
    missing = incident.not_recovered
    if incident.entity_type == MODEM:
        return "It has logged no sign of recovery since." if missing else "It has logged normally since."
    if not missing:
        return "All of them have logged normally since."
    return f"No sign of recovery from {words.number_of(len(missing), MODEM)}: {some_names(missing)}."


def _notes(query: Query, findings: Findings, data: Dataset, words: Wording) -> Iterator[str]:
    coverage, zone = data.coverage, query.zone
    for modem, time in findings.last_seen:
        yield f"{code(modem)} was last seen {moment(time, zone)}." if time else f"{code(modem)} has no dated lines."
    if findings.chronic:
        yield f"Noisy in most hours, so not a new incident: {some_names(findings.chronic)}."
    if not coverage.first or not coverage.last:
        yield "No stored line has a time, so I can't tell whether anything happened."
        return
    if all(period.start and period.start > coverage.last for period in query.windows):
        yield "The logs end before this window starts, so this says nothing about the plant."
    elif all(period.end and period.end <= coverage.first for period in query.windows):
        yield "The logs start after this window ends, so this says nothing about the plant."
    elif findings.history < timedelta(days=1):
        hours, minutes = findings.history // timedelta(hours=1), findings.history // timedelta(minutes=1)
        length = counted(hours, "hour") if hours >= 2 else counted(max(minutes, 1), "minute")
        yield f"With only {length} of logs to learn what is usual, a chronic fault may look new, or a new one chronic."
    if findings.is_cut_short:
        yield "That period is too long to search at once, so I searched only its latest part. Ask again for the rest."
    if coverage.has_undated:
        yield "Lines with no usable time can't be placed in an incident, and are left out."
    if not findings.incidents and "critical" not in coverage.severities:
        yield (
            "These logs have never carried a Critical event, and by default modems don't send T3s, T4s or sync "
            "losses to syslog. Finding none is not evidence of health."
        )


def _reading(query: Query, words: Wording) -> str:
    parts = ["find incidents", *([words.events(query.lines)] if query.lines != LineFilter() else [])]
    parts += [("not " if scope.excluded else "") + words.scope(scope) for scope in query.scopes]
    periods = listed(window(period, query.zone) for period in query.windows)
    return " · ".join([*parts, f"{periods or 'all stored data'} ({query.zone})"])
