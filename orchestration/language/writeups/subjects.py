"""What a write-up or a note is of: what the message names or, failing that, what its thread is about."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from config.knowledge import MODEM
from orchestration.language.memory import IncidentRef, Memory
from orchestration.language.problems import Choice, NotAQueryError, Problem, unclear
from orchestration.language.writeups.requests import WriteUpRequest
from tools.diagnosis.case import devices_of
from tools.query.keys import CAUSE, ELEMENT
from tools.query.model import Diagnose, Diagnosis, Form, Is, Select, Where, form_of, values_of
from tools.query.normal import normalised
from tools.query.values import Window
from tools.store.dataset import Dataset

if TYPE_CHECKING:
    from orchestration.language.reader import Reading

    Read = Callable[[str, Memory | None], Reading]

ASKING = {
    Diagnosis.TICKET: "write a ticket",
    Diagnosis.CUSTOMER_NOTE: "write a customer note",
    Diagnosis.WEEKLY_REPORT: "weekly report",
    Diagnosis.DIGEST: "hand-over",
}
_INCIDENTS, _DIGEST = "find incidents", "digest"
_MOST_CHOICES = 5
_A_MODEM = r"modem|cm|customer|cust|sub|subscriber|address|account|home|house"
_POINTING = re.compile(
    r"\s*(?:(?:for|on|about|of|re|regarding|to) )?(?:(?:it|this|that)(?: one)?|them|him|her|"
    rf"(?:this|that|the|our) (?:(?P<modem>{_A_MODEM})|(?P<outage>outage)|incident|alert|issue|problem|fault|event|"
    r"trouble|above|thing))(?=\s*(?:$|[.?!,;]))",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"\s*(?:$|[.?!,;:-]|(?:for|on|at|in|from|since|over|with|where|during|between)\b)", re.IGNORECASE)
_THEIR_MODEMS = re.compile(
    r"(?<!for)(?<!the)(?<!all) (?:modems|customers|subs|subscribers)\b", re.IGNORECASE
)  # "for Arris modems"
_ABOUT = re.compile(r"\s*(?:about|of|re|regarding|covering)\b:?", re.IGNORECASE)


def read_write_up(
    request: WriteUpRequest, read: Read, memory: Memory | None, now: datetime, data: Dataset
) -> Reading | None:
    """None if the words that seemed to name a document were only a heading."""
    is_of_a_period = request.name in (Diagnosis.DIGEST, Diagnosis.WEEKLY_REPORT)
    asking = ASKING[request.name].replace("weekly", "monthly" if request.is_monthly else "weekly")
    if is_of_a_period:
        reading = _of_a_period(request, asking, read, memory, now)
    else:
        reading = read_subject(request.before, asking, request.after, read, memory, data)
        if isinstance(reading.query, Diagnose):
            reading.query = reading.query.but(name=request.name)
    is_another_question = reading.query is not None and not isinstance(reading.query, Diagnose)
    if (request.is_bare or is_of_a_period) and (is_another_question or _is_declined(reading)):
        return None
    if is_another_question:
        reading.query, reading.problem = None, unclear("That is two requests. Can you ask one at a time?").problem
    reading.is_request = True
    if request.verb == "escalate":
        reading.remarks.append("I can't escalate it myself. Paste this into your ticket or your page.")
    elif request.verb:
        message = "I can't open tickets, but I can write the text for you to paste."
        offer = f"{asking}{request.after}".rstrip(".?! ")
        reading.query, reading.problem = None, Problem(status="declined", message=message, nearby=[offer])
    return reading


def read_subject(before: str, asking: str, after: str, read: Read, memory: Memory | None, data: Dataset) -> Reading:
    """Its query finds the incident, or is scoped to the modem. Any choice that it offers starts with `asking`."""
    pointing = _POINTING.match(after)
    rest = after[pointing.end() :] if pointing else after
    question = _joined(before, _INCIDENTS, rest)
    reading = read(question, None)
    if memory and reading.problem and not (in_thread := read(question, memory)).problem:
        reading = in_thread  # "for #2"
    reading.leaves_time_open = False
    if isinstance(query := reading.query, Diagnose):
        try:
            where = _as_scopes(query, memory) or _implied(memory, pointing, asking, data)
        except NotAQueryError as error:
            return reading.model_copy(update={"query": None, "problem": error.problem})
        reading.follows_up |= bool(memory and where and not query.where)
        reading.query = normalised(query.but(where=where, limit=query.limit and 1) if where or query.limit else query)
    return _reworded(reading, _INCIDENTS, asking)


def _of_a_period(request: WriteUpRequest, asking: str, read: Read, memory: Memory | None, now: datetime) -> Reading:
    reading = read(_joined(request.before, _DIGEST, _THEIR_MODEMS.sub("", request.after)), memory)
    query = reading.query
    if request.name is Diagnosis.WEEKLY_REPORT and isinstance(query, Diagnose) and query.name is Diagnosis.DIGEST:
        if request.is_monthly and not query.windows:
            query = query.during(Window(start=now - timedelta(days=30), end=now))
        reading.query, reading.leaves_time_open = query.but(name=request.name), False
    return _reworded(reading, _DIGEST, asking)


def _is_declined(reading: Reading) -> bool:
    return bool(reading.problem and reading.problem.status == "declined")


def _joined(before: str, request: str, after: str) -> str:
    after = after[about.end() :] if (about := _ABOUT.match(after)) else after
    return f"{before}{request}{'' if _GOES_ON.match(after) else ' for'}{after}"


def _reworded(reading: Reading, stand_in: str, asking: str) -> Reading:
    """What is asked back must still ask for the write-up."""
    if problem := reading.problem:
        for choice in problem.choices:
            choice.question = choice.question.replace(stand_in, asking, 1)
        problem.message = problem.message.replace(f"“{stand_in}”", f"“{asking}”")
        problem.unread, problem.nearby = [], []
    reading.text = reading.text.replace(stand_in, asking, 1)
    return reading


def _as_scopes(query: Diagnose, memory: Memory | None) -> Where:
    """A row of the last answer is named by its place, as a message would name it."""
    for incident in memory.incidents if memory and values_of(ELEMENT, query.where) else ():
        if values_of(ELEMENT, query.where) == (incident.entity,) and query.windows == _window_of(incident):
            return _only(incident)
    return query.where


def _window_of(incident: IncidentRef) -> tuple[Window, ...]:
    return incident.narrow(Select(), with_kinds=False).windows


def _only(incident: IncidentRef) -> Where:
    if incident.entity_type == MODEM:
        return (Is(MODEM, (incident.entity,)),)
    own = tuple(scope for scope in incident.scopes if scope.column == incident.entity_type)
    return Select((*own, Is(CAUSE, (incident.cause,)))).during(*_window_of(incident)).where


def _implied(memory: Memory | None, pointing: re.Match[str] | None, asking: str, data: Dataset) -> Where:
    means_modem, means_outage = (bool(pointing and pointing[group]) for group in ("modem", "outage"))
    cause = (Is(CAUSE, ("outage",)),) * means_outage
    modems = _modems_in(memory, data) if memory else ()
    if means_modem and not modems and len(data.names(MODEM, 2)) > 1:
        raise unclear(f"Which modem? Say “{asking} for” and its MAC, account or address.")
    if not memory:
        return cause
    last = memory.query
    if modems and not means_outage:
        return modems
    incidents = [memory.incident] if memory.incident else memory.incidents
    named = {name for scope in last.scopes if not scope.excluded for name in scope.values}
    if named and not memory.incident and form_of(last) is not Diagnosis.INCIDENTS:
        incidents = [incident for incident in incidents if incident.entity in named]
    if wanted := [incident for incident in incidents if incident.cause == "outage" or not means_outage]:
        return _only(_one_of(wanted, incidents, asking))
    names = memory.table.names if memory.table and memory.table.subject == MODEM == last.subject else []
    is_few = isinstance(last, Select) and not last.scopes and len(names) <= _MOST_CHOICES
    if names and not means_outage and (is_few or form_of(last) in (Diagnosis.REPAIRS, Form.RANKING)):
        names = names[:_MOST_CHOICES]
        raise unclear(
            "For which modem?", *(Choice(label=f"`{name}`", question=f"{asking} for {name}") for name in names)
        )
    if pointing and isinstance(last, Select) and not (last.scopes or memory.focus or means_outage):
        raise unclear(f"For what? Say “{asking} for” and a node, or a modem's MAC, account or address.")
    found = (Is(type_, (name,)) for type_, name in memory.focus[:1] if data.entity(type_).is_place)
    return Select((*(last.scopes or found), *cause)).during(*last.windows).where


def _modems_in(memory: Memory, data: Dataset) -> Where:
    """Those that the last question was about, or the one that it found."""
    last = memory.query
    if named := tuple(s.but(from_last_answer=False) for s in devices_of(last, data.knowledge)):
        return named
    found_one = (last.subject == MODEM or last.limit == 1) and not memory.incident
    is_a_result = isinstance(last, Select) or form_of(last) is Diagnosis.REPAIRS
    return tuple(Is(MODEM, (name,)) for type_, name in memory.focus[:1] if type_ == MODEM and found_one and is_a_result)


def _one_of(wanted: list[IncidentRef], listed: list[IncidentRef], asking: str) -> IncidentRef:
    still_open = [incident for incident in wanted if incident.open]
    if len(wanted) == 1 or len(still_open) == 1:
        return (still_open or wanted)[0]
    choices = (Choice(label=one.label, question=f"{asking} for #{listed.index(one) + 1}") for one in wanted)
    raise unclear("For which incident?", *list(choices)[:_MOST_CHOICES])
