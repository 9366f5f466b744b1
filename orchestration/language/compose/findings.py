"""Which finding is asked for, and whether it can honour everything else that the question says."""

import re

from config.knowledge import MODEM, Knowledge
from orchestration.language.compose.clues import INTENTS, Clues, lists_things
from orchestration.language.compose.combining import dimension
from orchestration.language.compose.incidents import is_of_incidents
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar.names import LOOSE_NOUNS
from orchestration.language.problems import Choice, quote, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import having
from tools.diagnosis.card import CARD_SPAN
from tools.diagnosis.own_log import is_own_log
from tools.query.keys import FIELD, KIND, READING, STATE, TIME, is_entity, is_of_modem
from tools.query.model import (
    Count,
    Diagnose,
    Diagnosis,
    Distinct,
    Form,
    HitBy,
    Is,
    Query,
    Rate,
    Select,
    Where,
    column_of,
    form_of,
    of_kind,
    values_of,
)
from tools.store.dataset import Dataset

# By the value of a `diagnose` span. Of several, the first here is meant: "is it ok, or did it recur?".
_DIAGNOSES = {
    "fields": Diagnosis.FIELDS,
    "overview": Diagnosis.OVERVIEW,
    "in_common": Diagnosis.IN_COMMON,
    "repairs": Diagnosis.REPAIRS,
    "availability": Diagnosis.AVAILABILITY,
    "recurrence": Diagnosis.RECURRENCE,
    "compare": Diagnosis.COMPARE,
    **dict.fromkeys(("trend", "improvement", "prediction"), Diagnosis.TREND),
    "card": Diagnosis.CARD,
    "digest": Diagnosis.DIGEST,
    **dict.fromkeys(("why", "incidents", "incident", "earlier"), Diagnosis.INCIDENTS),
    "health": Diagnosis.CARD,  # or, of a place, its incidents
}
_DIAGNOSES |= {diagnosis.value: diagnosis for diagnosis in Diagnosis}
_MOST_CARDS = 20
_OF_EVERYTHING = [diagnosis for diagnosis in Diagnosis if diagnosis.spec.accepts == "nothing"]
# These look at every fault, whatever the last question was about.
_OF_ALL_FAULTS = [diagnosis for diagnosis in Diagnosis if diagnosis.spec.accepts == "places"]


def output_of(clues: Clues) -> Diagnose | None:
    """None for an ordinary question."""
    sentence = clues.sentence
    view = _view(clues)
    if not view:
        return None
    if view in (Diagnosis.REPAIRS, Diagnosis.AVAILABILITY):
        usual = (clues.earlier_entity if form_of(clues.base) is view else MODEM) if view is Diagnosis.REPAIRS else None
        subject = clues.nouns.take(min(clues.nouns, default=None)) or usual
        return Diagnose(name=view, group_by=(subject,) if subject else ())
    _check_is_one_request(view, clues)
    if view is Diagnosis.TREND:
        asks_which = sentence.has("which", "who", "rank", "everything", "offender")
        subject = clues.nouns.take(min(clues.nouns, default=None)) or (MODEM if asks_which else None)
        trend = Diagnose(name=view, group_by=(subject,) if subject else ())
        return trend.but(order="ascending") if "improvement" in sentence.values("diagnose") else trend
    if view is Diagnosis.COMPARE:
        return _comparison(clues)
    for index in [
        index for index, noun in clues.nouns.items() if is_entity(noun) or noun in LOOSE_NOUNS or noun == KIND
    ]:
        clues.nouns.take(index)  # "which nodes had outages?": the finding says which
    return Diagnose(name=view)


def _comparison(clues: Clues) -> Diagnose:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    subject = nouns.take(nouns.grouping())
    if _is_time(subject):
        raise unclear("A comparison can't be split by hour or by day. Ask for a chart instead.")
    was_split = base and form_of(base) in (Form.TABLE, Form.RANKING, Diagnosis.COMPARE) and base.limit != 1
    if base and was_split and not _is_time(base.subject) and not sentence.has("identifier", "row", "it"):
        subject = subject or next(iter(base.group_by), None)
    head = nouns.head()
    counted = nouns.take(head) if head is not None and sentence.spans[head].plural else None
    measure = (
        Distinct(counted) if counted else None if sentence.items("event") else clues.earlier_measure(subject or "")
    )
    measure = measure.of if isinstance(measure, Rate) else measure or clues.tally
    if not isinstance(measure, Count | Distinct):
        raise unclear("I compare counts, but not averages or shares. Ask for each period in turn, or “by day”.")
    return Diagnose(
        name=Diagnosis.COMPARE, group_by=(subject,) if subject else (), measure=None if measure == Count() else measure
    )


def _is_time(column: str | None) -> bool:
    return column is not None and column.startswith(TIME)


def _view(clues: Clues) -> Diagnosis | None:
    sentence, asked = clues.sentence, clues.sentence.values("diagnose")
    if not asked:
        return _implied_view(clues)
    if sentence.has("repair") and asked == {"health"}:
        return Diagnosis.RECURRENCE
    names_a_modem = not all(clues.knowledge.entities[name].is_place for name in clues.scope_types)
    if len(asked) == 1 and names_a_modem and not sentence.has("time", "event") and _asks_after_it(sentence):
        return Diagnosis.CARD
    is_of_many = any(noun.plural for noun in having(sentence.spans, "noun"))
    is_of_any = (sentence.has("which", "who") or is_of_many) and not (
        sentence.has("it", "those", "row") or names_a_modem
    )
    if is_of_any and any(re.search("need|worth", span.words) for span in having(sentence.spans, "diagnose")):
        return Diagnosis.REPAIRS  # "which subs have had enough, and need a truck?"
    return next(view for name, view in _DIAGNOSES.items() if name in asked)


def _asks_after_it(sentence: Sentence) -> bool:
    """ "Anything wrong?" and "diagnose it", as against "what went wrong?"."""
    said = having(sentence.spans, "diagnose")[0].words
    return said.startswith(("diagnose", "troubleshoot", "which is it")) or ("wrong" in said and "went" not in said)


def _implied_view(clues: Clues) -> Diagnosis | None:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    if sentence.has("repair") and not (nouns or sentence.has(*INTENTS, "logs", "lines")):
        return Diagnosis.RECURRENCE  # "any T3s since the repair?": a bare zero could be a modem that is off
    if form_of(base) is Diagnosis.REPAIRS and sentence.has("rank") and not (nouns or sentence.has("event", "by")):
        return Diagnosis.REPAIRS
    only_splits = not _is_time(nouns.get(nouns.grouping() or -1, TIME)) and not sentence.has("count", "rank")
    if form_of(base) is Diagnosis.COMPARE and only_splits:
        return Diagnosis.COMPARE
    if form_of(base) is Diagnosis.AVAILABILITY and nouns.grouping() is not None and not sentence.has("event", "count"):
        return Diagnosis.AVAILABILITY
    return Diagnosis.CARD if _is_bare_address(clues) else None


def _is_bare_address(clues: Clues) -> bool:
    """After a question about one modem, another's address asks the same of it."""
    types = clues.knowledge.entities
    sentence = clues.sentence
    only_inspects = sentence.values("show") == {"inspect"} and len(sentence.spans) == 2 and sentence.has("identifier")
    only_inspects |= [span.role for span in sentence.spans] == ["show", "identifier"] and bool(
        sentence.spans[1].value.via
    )
    if not (sentence.has("alone") or only_inspects):
        return False
    swaps = clues.base and any(not types[scope.column].is_place for scope in clues.base.scopes)
    level = types[clues.scope_types[0]].level
    return level is not None and level <= 0 and not swaps


def _check_is_one_request(view: Diagnosis, clues: Clues) -> None:
    sentence, nouns = clues.sentence, clues.nouns
    asked = sentence.values("diagnose")
    is_split = nouns.grouping() is not None
    others: list[Role] = ["periodic", "rate", "sorted", "aggregate", "share", "context"]
    if not (view is Diagnosis.COMPARE and is_split):
        others += ["split", "per", "by"] if is_split else ["split", "per"]
    if view is not Diagnosis.TREND and "incident" not in asked:
        others += ["rank"]
    if view in _OF_ALL_FAULTS and asked != {"incident"}:
        others += (
            ["count", "lines", "logs"]
            if sentence.has("show")
            else ["count"]
            if sentence.says("lines", "line")
            else ["count", "lines"]
        )
    if (sentence.first("show") or 0) > (sentence.first("diagnose") or 0) and sentence.has("event", "logs", "lines"):
        others += ["show"]  # "is that normal? show me the lines"
    is_of_entities = nouns.led_by("which") is not None or sentence.has("who")
    if is_of_entities and (
        view in (Diagnosis.COMPARE, Diagnosis.RECURRENCE) or (view in _OF_ALL_FAULTS and sentence.items("event"))
    ):
        others += ["which", "who"]
    counts_entities = view is Diagnosis.INCIDENTS and nouns.led_by("count") is not None
    second = having(sentence.spans, *others) or having(sentence.spans, "count") * counts_entities
    if second:
        words = quote(sentence.text, second[0])
        raise unclear(f"{view.spec.title} can't be combined with {words}. Can you ask for one, and then the other?")


def carried_over(base: Query, output: Query, sentence: Sentence, knowledge: Knowledge) -> Query:
    """What a follow-up keeps of the last question when the form of the answer changes."""
    if form_of(base) is Diagnosis.CARD:
        base = base.during() if _is_by_default(base) else base
        base = base.with_lines(()) if sentence.has("event") else base
    elif form_of(output) is Diagnosis.CARD and not sentence.has("then"):
        base = base.during()  # a card is of how the modem is now
    if form_of(output) is Diagnosis.INCIDENTS:  # after an incident's modems, "is it fixed?" is about the incident
        hits = [p for p in base.where if isinstance(p, HitBy)]
        its_own = [part for hit in hits for part in hit.incident if not sentence.has("identifier", "it")]
        base = base.without(*hits).narrowed(*its_own)
    if sentence.has("event") and sentence.has("time") and not (lists_things(output) or sentence.has("those", "it")):
        for hit in [p for p in base.where if isinstance(p, HitBy)]:  # its window still says which day "that day" is
            base = base.without(hit).during(*Select(hit.incident).windows)
    names_a_kind = any(dimension(item.span.value) == KIND for item in sentence.wanted("event") if item.span.value)
    if names_a_kind and sentence.values("it") & knowledge.entities.keys():  # a request led to the modem, and no further
        base = base.without(*(p for p in base.lines if dimension(p).startswith(FIELD)))
    is_of_a_level = getattr(output.measure, "column", "").startswith(READING) and not sentence.has("those")
    asks_anew = sentence.states and sentence.has("noun") and sentence.has("it") and lists_things(output)
    if is_of_a_level or (asks_anew and not sentence.has("those", "also", "only", "event", "the")):
        base = base.without(*base.lines, *base.having)
    if form_of(output) is form_of(base) or is_of_a_level or (is_of_incidents(output) and isinstance(output, Select)):
        return base
    is_of_a_device = any(not knowledge.entities[scope.column].is_place for scope in base.scopes)
    only_looks_up = form_of(output) is Form.LIST and not sentence.has("event", "time")
    only_looks_up &= bool(output.columns) or (form_of(base) is Diagnosis.CARD and is_entity(output.subject))
    if (
        is_of_a_device and only_looks_up and (isinstance(base, Diagnose) or not lists_things(base))
    ):  # "and the account number?"
        return base.but(where=base.scopes)
    if isinstance(base, Diagnose) and isinstance(output, Select) and sentence.states and not sentence.has("event"):
        return base.but(where=tuple(p for p in base.among if is_of_modem(column_of(p))))  # "who is offline?"
    if form_of(output) in _OF_EVERYTHING:
        return base.but(where=())
    if form_of(output) in _OF_ALL_FAULTS:
        symptoms = values_of(KIND, base.lines) if "why" in sentence.values("diagnose") else ()
        return base.without(*base.having, *(p for p in base.among if dimension(p).startswith(READING))).with_lines(
            of_kind(*symptoms)
        )
    if isinstance(base, Diagnose) and base.name not in (Diagnosis.CARD, *_OF_EVERYTHING) and not base.lines:
        return base.with_lines(of_kind(*knowledge.fault_kinds))  # what the finding was made from
    return base


def _is_by_default(card: Query) -> bool:
    """Nobody asked for its period, so it is no condition of the next question."""
    return any(window.start and window.end and window.end - window.start == CARD_SPAN for window in card.windows)


def fitted(query: Diagnose, sentence: Sentence, data: Dataset) -> Diagnose:
    """The query as its tool takes it. A condition that the tool would ignore is asked about."""
    types = data.knowledge.entities
    is_of_a_device = any(not scope.excluded and not types[scope.column].is_place for scope in query.scopes)
    if query.name is Diagnosis.CARD or (query.name is Diagnosis.DIGEST and is_of_a_device):
        query = _of_one_modem(query.but(name=Diagnosis.CARD, group_by=()), sentence, data)
    name = query.name.spec.title
    if query.name in _OF_EVERYTHING and query.where:
        raise unclear(f"{name} covers all that is stored. Can you ask without the conditions?")
    if query.name is Diagnosis.COMPARE and STATE in map(column_of, query.where):
        raise unclear("I compare counts of events, but not of modems in a state. Ask for each time in turn.")
    if query.having and query.name is not Diagnosis.IN_COMMON:
        raise unclear(f"{name} can't take a condition on how often something happened. Can you ask without it?")
    subject = types.get(next(iter(query.group_by), ""))
    if _is_time(query.subject) or (subject and (subject.level is None or subject.is_behind_modem)):
        raise unclear(f"{name} can be of modems, places, labels, fields or kinds of event. Which do you mean?")
    if query.name is Diagnosis.DIGEST and len(query.windows) > 1:
        raise unclear("A digest covers one period. Which do you mean?")
    if query.name in _OF_ALL_FAULTS and any(_is_time(dimension(p)) for p in query.among):
        raise unclear(f"{name} can't be limited to hours that come round. Which period do you mean?")
    return query.with_lines(_symptoms(query, sentence, data.knowledge)) if query.name in _OF_ALL_FAULTS else query


def _symptoms(query: Diagnose, sentence: Sentence, knowledge: Knowledge) -> Where:
    """Incidents can be picked by the faults that they show. Nothing else narrows these findings."""
    lines, events, kinds = query.lines, sentence.items("event"), values_of(KIND, query.lines)
    if not lines or lines == of_kind(*knowledge.fault_kinds):
        return ()
    if query.name is Diagnosis.INCIDENTS and lines == of_kind(*kinds) and {*kinds} < {*knowledge.fault_kinds}:
        return lines
    if not events:
        return ()
    words = quote(sentence.text, events[0].span, events[-1].span)
    if "why" not in sentence.values("diagnose") or not all(item.is_wanted for item in events):
        raise unclear(f"{query.name.spec.title} can't be limited by {words}. Can you ask without it?")
    sentence.remarks.append(f"I took {words} as the symptom, and looked at every fault.")
    return ()


def _of_one_modem(query: Diagnose, sentence: Sentence, data: Dataset) -> Diagnose:
    types = data.knowledge.entities
    wanted = [scope for scope in query.scopes if not scope.excluded]
    devices = [scope for scope in wanted if not types[scope.column].is_place]
    if not devices and (wanted or "card" not in sentence.values("diagnose")):
        return query.but(name=Diagnosis.INCIDENTS)
    if not devices and is_own_log(data):
        return query
    modems = sorted({m for s in devices for m in data.topology.related(s.column, s.values, MODEM)})
    if devices and not modems:
        name = devices[0].values[0]
        raise unclear(
            f"The logs link no modem to `{name}`.", Choice(label="show its lines", question=f"show the logs for {name}")
        )
    if not 0 < len(modems) <= _MOST_CARDS:
        choices = (Choice(label=f"`{modem}`", question=f"how is {modem} doing?") for modem in modems[:5])
        raise unclear(f"Which modem? I check up to {_MOST_CARDS} at a time.", *choices)
    if devices[0].column != MODEM and len(modems) == 1:
        sentence.remarks.append(f"`{devices[0].values[0]}` belongs to modem `{modems[0]}`.")
    return query.without(*query.among).narrowed(Is(MODEM, tuple(modems)))
