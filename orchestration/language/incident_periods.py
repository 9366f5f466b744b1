"""An incident as the period of another question: "T3s during the last outage on X", "in the hour after the outage"."""

from datetime import datetime, timedelta
from typing import NamedTuple

from orchestration.language.compose.windows import Calendar
from orchestration.language.grammar.incident_words import causes_in
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.grammar.times.values import Mode, Point, TimePhrase
from orchestration.language.memory import IncidentRef
from orchestration.language.problems import Choice, quote, reworded, unclear
from orchestration.language.spans import Match, Rules, Spans, having
from tools.diagnosis.incident import Incident
from tools.diagnosis.incident_conditions import matching_incidents
from tools.query.keys import CAUSE, is_reading
from tools.query.model import Is, Select

_MINUTE = timedelta(minutes=1)
_MODES: dict[str, Mode] = {"after": "after", "since": "since", "before": "before"}


class Setting(NamedTuple):
    around: Surroundings
    now: datetime
    last: IncidentRef | None  # the incident that the thread is about
    spans: Spans  # the whole message
    remarks: list[str]


rules: Rules[Setting] = Rules()


@rules.on(
    "((in|for|over)? the? (duration|time) (after|before)|in|from|after|before|since) "
    "(the|that)? (last|latest|ordinal)? (time possessive)? identifier? chatter ((on|at|in|of) the? identifier)? time?"
)
def _period(match: Match, setting: Setting) -> Spans | None:
    if match.value("chatter") != "incident" or match.one("chatter").plural or not _is_of_lines_or_levels(setting.spans):
        return None
    lead = match.one("after", "before", "since") if match.has("after", "before", "since") else match[0]
    described = Match(match[match.index(lead) + 1 :])
    is_bare = not described.has("last", "latest", "ordinal", "time", "identifier")
    length = next(filter(None, map(length_of, match[: match.index(lead)])), None)
    if (is_bare and (not setting.last or lead.role not in _MODES)) or (match.index(lead) and not length):
        return None
    incident = setting.last if is_bare and setting.last else _described(described, setting)
    is_open = incident.open if isinstance(incident, IncidentRef) else incident.is_open
    start, end = (edge.replace(second=0, microsecond=0) for edge in (incident.start, incident.end + _MINUTE))
    if is_open and lead.role == "after":
        raise unclear(f"That incident, on `{incident.entity}`, is still open, so nothing comes after it yet.")
    point = Point(stretch=(start, setting.now if is_open else end))
    time = match.become("time", TimePhrase(_MODES.get(lead.role, "at"), point, length=length))
    words = quote(setting.around.question, described[0], described[-1])
    setting.remarks.append(f"I took {words} to be the one on `{incident.entity}`.")
    if any(name not in match for name in having(setting.spans, "identifier", "everywhere")) or is_bare:
        return time
    place = setting.around.tagger.identify(incident.entity)
    return [time[0].but(role="on"), time[0].but(role="identifier", value=place), *time] if place.seen_as else time


def _is_of_lines_or_levels(spans: Spans) -> bool:
    is_of_a_level = any(is_reading(noun.value) for noun in having(spans, "noun"))
    return is_of_a_level or bool(having(spans, "event", "logs", "lines", "levels"))


def _described(described: Match, setting: Setting) -> Incident:
    text, data = setting.around.question, setting.around.data
    causes, times = causes_in(described.one("chatter")), [span.value for span in having(described, "time")]
    names = [span.value for span in having(described, "identifier")]
    scopes = [Is(kind, (name, *one.others)) for one in names for kind, name in list(one.seen_as.items())[:1]]
    windows = Calendar(text, setting.now, is_list=False).windows(times, [], [], widen=False) if times else ()
    query = Select((*scopes, *[Is(CAUSE, causes)] * bool(causes)), zone=str(setting.now.tzinfo), dataset=data.name)
    matches = matching_incidents(query.during(*windows), data, setting.now) if len(scopes) == len(names) else []
    found, nth = sorted((match.incident for match in matches), key=lambda one: one.start), described.value("ordinal")
    if len(found) < (nth or 1):
        raise unclear(f"I found no incident that fits {quote(text, described[0], described[-1])}. Which do you mean?")
    if len(found) > 1 and not described.has("last", "latest", "ordinal"):
        word = described.one("chatter")
        choices = (
            Choice(label=f"the {end} one", question=reworded(text, word.start, word.start, end))
            for end in ("last", "first")
        )
        raise unclear(f"{len(found)} incidents fit that. Which do you mean?", *choices)
    return found[nth - 1 if nth else -1]
