"""Questions about incidents: one's start, length or victims, the history of a place, MTTR."""

from datetime import datetime, timedelta

from config.knowledge import MODEM
from orchestration.language.compose.clues import INTENTS, Clues, counted_column
from orchestration.language.compose.sentence import Sentence, is_a_past_state
from orchestration.language.grammar.state import OFFLINE, ONLINE
from orchestration.language.memory import IncidentRef, Memory
from orchestration.language.problems import Choice, unclear
from tools.query.keys import (
    AFFECTED,
    CAUSE,
    CUSTOMER_MINUTES,
    DURATION,
    ELEMENT,
    END,
    INCIDENT,
    IS_OPEN,
    LABEL,
    START,
    STATE,
)
from tools.query.model import (
    INCIDENTS,
    Aggregate,
    Count,
    Diagnose,
    Diagnosis,
    During,
    Form,
    Having,
    HitBy,
    Is,
    Present,
    Query,
    Select,
    Where,
    column_of,
    form_of,
)
from tools.query.values import DEFAULT_ROWS, NONE, Window

CHANNEL = "field:channel"
_CLOSED = Is(IS_OPEN, ("no",))


def is_of_incidents(query: Query | None) -> bool:
    if not query:
        return False
    columns = (*query.group_by, getattr(query.measure, "column", ""), *map(column_of, query.where))
    has_a_column = any((column or "").startswith(INCIDENT) for column in columns)
    return form_of(query) is Diagnosis.INCIDENTS or query.unit == INCIDENTS or has_a_column


def _follows_incidents(base: Query | None) -> bool:
    return is_of_incidents(base) or any(isinstance(p, HitBy) for p in (base.where if base else ()))


def output_of(clues: Clues) -> Query | None:
    """None unless it asks for MTTR, for one fact of an incident, or for the last, first or longest."""
    sentence, nouns = clues.sentence, clues.nouns
    is_of_lengths = sentence.has("lasting") and sentence.has("aggregate")
    if sentence.has("mttr") or (is_of_lengths and clues.tally.unit == INCIDENTS):
        return Select(group_by=nouns.take_groupings(), measure=_of_their_lengths(sentence))
    is_named = bool(sentence.values("diagnose") & {"incident", "earlier"})
    is_named |= _follows_incidents(clues.base) and sentence.has("where") and not (nouns or sentence.has("identifier"))
    is_of_a_place = bool(clues.scope_types) and all(clues.knowledge.entities[t].is_place for t in clues.scope_types)
    is_of_its_course = is_of_a_place and (bool(sentence.states) or sentence.has("began", "ended"))
    is_of_its_course &= sentence.has("identifier", "it", "row") or STATE not in map(
        column_of, clues.base.where if clues.base else ()
    )
    is_implied = (_follows_incidents(clues.base) and _names_no_device(clues)) or is_of_its_course
    is_implied &= not (clues.tally.unit == INCIDENTS and (sentence.has("who") or MODEM in nouns.values()))
    is_implied |= bool(clues.base) and any(
        noun in (START, END) and not sentence.spans[index].plural for index, noun in nouns.items()
    )
    if (
        not is_named
        and sentence.states
        and (sentence.has("who") or MODEM in nouns.values())
        and sentence.has("extreme")
    ):
        return None  # "who has been down the longest?"
    if not is_named and (not is_implied or sentence.has("event", "diagnose", "logs", "lines")):
        return None
    only_narrows = not sentence.has(*(role for role in INTENTS if role != "diagnose"), "latest", "earliest", "any")
    if isinstance(clues.base, Select) and clues.base.unit == INCIDENTS and only_narrows and sentence.has("trait"):
        return clues.base  # after a tally of incidents, "outages only"
    if is_of_lengths:
        return Select(measure=_of_their_lengths(sentence))
    fact = None if sentence.has("aggregate", "count", "by", "per") else _fact(clues)
    ranks_them = sentence.has("rank") and form_of(clues.base) is Diagnosis.INCIDENTS and not nouns
    ranks_them &= not sentence.has("who", "offender", "number", "by")
    if not (fact or is_named or ranks_them or sentence.has("extreme")):
        return None
    for index in [index for index, noun in nouns.items() if noun in clues.knowledge.entities]:
        nouns.take(index)
    output = Diagnose(name=Diagnosis.INCIDENTS, columns=(fact,) if fact else ())
    by = DURATION if sentence.has("extreme") else AFFECTED if sentence.has("rank") else None
    is_plural = any(span.plural for span in sentence.spans if span.role == "diagnose")
    if by:
        is_least = "shortest" in sentence.values("extreme") or "fewest" in sentence.values("rank")
        output = output.but(measure=Aggregate("max", by), order="ascending" if is_least else "descending")
    elif sentence.has("earliest"):
        output = output.but(order="ascending")
    is_one = (
        by
        or sentence.has("latest", "earliest")
        or (sentence.has("where") and sentence.has("it"))
        or (fact and not sentence.has("time"))
    )
    return output.but(limit=DEFAULT_ROWS if is_plural and not fact else 1) if is_one else output


def _of_their_lengths(sentence: Sentence) -> Aggregate:
    return Aggregate(next(iter(sentence.values("mttr") or sentence.values("aggregate"))) or "mean", DURATION)


def _names_no_device(clues: Clues) -> bool:
    """After "which modems?", "when did #2 go down?" is about that modem."""
    return not clues.sentence.has("identifier", "row") or all(
        clues.knowledge.entities[t].is_place for t in clues.scope_types
    )


def _fact(clues: Clues) -> str | None:
    sentence, nouns = clues.sentence, clues.nouns
    if sentence.has("lasting"):
        return DURATION
    if sentence.has("when") and not {START, END} & set(nouns.values()):
        return END if sentence.has("ended") or Is(STATE, ("online",)) in sentence.states else START
    if named := nouns.take(next((index for index, noun in nouns.items() if noun in (START, END, DURATION)), None)):
        return named
    channel = next((index for index, noun in nouns.items() if noun.endswith("channel")), None)
    return CHANNEL if nouns.take(channel) else None


def one_incident(incident: IncidentRef) -> Where:
    end = None if incident.open else incident.end + timedelta(minutes=1)
    window = Window(
        start=incident.start.replace(second=0, microsecond=0), end=end and end.replace(second=0, microsecond=0)
    )
    return Is(ELEMENT, (incident.entity,)), During((window,))


def implied_incident(sentence: Sentence, output: Query, base: Query, memory: Memory) -> IncidentRef | None:
    """After one incident, "which modems?", "since when?" and "show the lines" are about it."""
    leaves_it = sentence.has("identifier", "time", "shift", "everywhere", "all_time", "whichever", "undo")
    asks_of_one = isinstance(output, Diagnose) and bool(output.columns or "earlier" in sentence.values("diagnose"))
    asks_again = form_of(output) in (Diagnosis.INCIDENTS, Diagnosis.DIGEST) and not asks_of_one
    picks_another = sentence.has("latest", "earliest", "extreme", "rank") and form_of(output) is Diagnosis.INCIDENTS
    is_a_tally = isinstance(output, Select) and (output.unit == INCIDENTS or isinstance(output.measure, Aggregate))
    if _is_its_cost(output) and not (leaves_it or sentence.has("logs", "those")):
        return memory.incident
    if leaves_it or asks_again or picks_another or is_a_tally:
        return None
    if not (form_of(base) is Diagnosis.INCIDENTS or (asks_of_one and (_follows_incidents(base) or memory.incident))):
        return None
    still_open = [incident for incident in memory.incidents if incident.open]
    if memory.incident or len(memory.incidents) < 2:
        return memory.incident or next(iter(memory.incidents), None)
    is_of_its_modems = counted_column(output) is not None or form_of(output) is Diagnosis.IN_COMMON
    if not (asks_of_one or (is_of_its_modems and not sentence.items("event"))):
        return None
    if len(still_open) == 1 and still_open[0] == memory.incidents[0]:
        sentence.remarks.append(f"I took that to be about the open incident, on `{still_open[0].entity}`.")
        return still_open[0]
    choices = (
        Choice(label=incident.label, question=f"{sentence.text.rstrip('?')} for #{number}")
        for number, incident in enumerate(memory.incidents[:5], 1)
    )
    raise unclear("In which incident?", *choices)


def _is_its_cost(output: Query) -> bool:
    costs = (Aggregate("sum", CUSTOMER_MINUTES), Aggregate("sum", DURATION))
    return isinstance(output, Select) and output.measure in costs and not output.group_by


def within(incident: IncidentRef, query: Query, output: Query, sentence: Sentence, first: datetime | None) -> Query:
    """What is kept of the last question when the next is about this incident."""
    if "earlier" in sentence.values("diagnose"):
        cause = (Is(CAUSE, (incident.cause,)),) if incident.cause else ()
        return query.but(where=(*incident.scopes, *cause)).during(Window(start=first, end=incident.start))
    if form_of(output) is Diagnosis.INCIDENTS or _is_its_cost(output):
        return query.but(where=one_incident(incident))
    is_of_its_modems = counted_column(output) is not None or form_of(output) is Diagnosis.IN_COMMON
    if is_of_its_modems and not sentence.items("event") and not (counted_column(output) or "").startswith("field:"):
        return query.but(where=(HitBy(one_incident(incident)),))
    return incident.narrow(query.without(*_of_incidents(query.where)), with_kinds=isinstance(output, Select))


def beyond_one(query: Query, output: Query) -> Query:
    """After a fact of one incident, "how many outages has it had?" is about more than that one."""
    is_of_one = isinstance(query, Diagnose) and query.columns and any(column_of(p) == ELEMENT for p in query.where)
    if not (is_of_one and isinstance(output, Select) and is_of_incidents(output)):
        return query
    return query.without(*_of_incidents(query.where)).during()


def _of_incidents(where: Where) -> Where:
    return tuple(p for p in where if (column_of(p) or "").startswith(INCIDENT))


def settled(query: Query, sentence: Sentence, base: Query | None) -> Query:
    """Conditions on incidents, in a question about modems, are of the incidents that hit them."""
    own = _of_incidents(query.where)
    if isinstance(query, Diagnose) and query.columns:  # "how long has X been down?"
        query = query.without(*(p for p in query.where if column_of(p) == STATE))
        return query.narrowed(Is(CAUSE, ("outage",))) if sentence.states and not own else query
    if sentence.has("mttr"):
        return query.narrowed(_CLOSED)
    if base and base.measure == Aggregate("mean", DURATION) != query.measure and not sentence.has("trait"):
        query = query.without(_CLOSED)
    subject = counted_column(query) or ""
    is_of_modems = subject == MODEM or subject.startswith(LABEL) or form_of(query) is Diagnosis.IN_COMMON
    is_named = INCIDENTS in sentence.values("logs") or "incident" in sentence.values("diagnose")
    if subject and is_named and (thresholded := _with_a_threshold(query, sentence, subject)):
        return thresholded
    if is_of_modems and (own or is_named):
        periods = (p for p in query.where if isinstance(p, During) and not query.lines)
        incident = (*own, *periods)
        if sentence.has("latest"):  # the last one there, not the plant's last
            query = query.narrowed(HitBy((*incident, *query.scopes), is_latest=True)).without(*incident)
        else:
            query = query.without(*incident).narrowed(HitBy(incident))
    elif is_named and form_of(query) in (Form.LIST, Form.NUMBER) and not is_of_incidents(query):
        query = query.narrowed(Present(CAUSE))
    elif (
        isinstance(query, Select)
        and own
        and sentence.has("event", "lines")
        and query.unit != INCIDENTS
        and not is_named
    ):
        query = query.without(*own)
    return _not_back(query, sentence)


def _with_a_threshold(query: Query, sentence: Sentence, subject: str) -> Query | None:
    """ "nodes with more than 1 outage" and "with no outages" count incidents for each of them."""
    own = _of_incidents(query.where)
    bare = next((p for p in query.having if isinstance(p, Having) and p.measure == Count()), None)
    logs = sentence.first("logs") or 0
    is_none = sentence.role(sentence.before(logs, "any", "article", "has")) == "not"
    if not (bare or (is_none and own)):
        return None
    wanted = tuple(p.but(excluded=False) if is_none and isinstance(p, Is) else p for p in own)
    threshold = Having(subject, Count(INCIDENTS, wanted), bare.bounds if bare else NONE)
    return query.without(*own, *filter(None, [bare])).narrowed(threshold)


def _not_back(query: Query, sentence: Sentence) -> Query:
    """Of an incident's modems, those that "are down" are not back, while all of them "went down"."""
    hit = next((p for p in query.where if isinstance(p, HitBy)), None)
    if hit and hit.is_not_back and (ONLINE in sentence.states or sentence.has("affected")):
        query, hit = query.without(hit).narrowed(hit.but(is_not_back=False)), hit.but(is_not_back=False)
    if not hit or OFFLINE not in query.where:
        return query
    went_down = any(is_a_past_state(item.span) for item in sentence.items("trait")) and not sentence.has("now")
    return query.without(hit, OFFLINE).narrowed(hit.but(is_not_back=not went_down))
