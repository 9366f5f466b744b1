"""Which finding is asked for, and whether it can honour everything else that the question says."""

from config.knowledge import MODEM, Knowledge
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import INTENTS, Clues, Shape
from orchestration.language.problems import Choice, quote, unclear
from orchestration.language.spans import having
from tools.query.model import TIME_BUCKETS, LineFilter, Query, Scope, View
from tools.store.dataset import Dataset

# By the value of a `diagnose` span. Of several, the first here is meant: "is it ok, or did it recur?".
_VIEWS = {
    "recurrence": View.RECURRENCE,
    "compare": View.COMPARE,
    **dict.fromkeys(("trend", "improvement", "prediction"), View.TREND),
    "card": View.CARD,
    "digest": View.DIGEST,
    **dict.fromkeys(("why", "incidents", "incident", "cause"), View.INCIDENTS),
    "health": View.CARD,  # or, of a place, its incidents
}
_NAMES = {
    View.INCIDENTS: "Incidents",
    View.CARD: "A modem's card",
    View.COMPARE: "A comparison",
    View.RECURRENCE: "A check for recurrence",
    View.TREND: "A trend",
    View.DIGEST: "A digest",
}
# These look at every fault, whatever the last question was about.
_OF_ALL_FAULTS = (View.INCIDENTS, View.CARD, View.DIGEST)


def shape_of(clues: Clues) -> Shape | None:
    """None for an ordinary question."""
    sentence = clues.sentence
    view = _view(clues)
    if not view:
        return None
    _check_is_one_request(view, clues)
    if view is View.TREND:
        asks_which = sentence.has("which", "who", "rank", "everything", "offender")
        subject = clues.nouns.take(min(clues.nouns, default=None)) or (MODEM if asks_which else None)
        return Shape(view, subject, order="ascending" if "improvement" in sentence.values("diagnose") else "descending")
    if view is View.COMPARE:
        return _comparison(clues)
    clues.nouns.clear()  # "which nodes had outages?": the finding says which
    return Shape(view)


def _comparison(clues: Clues) -> Shape:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    subject = nouns.take(nouns.grouping())
    if subject in TIME_BUCKETS:
        raise unclear("A comparison can't be split by hour or by day. Ask for a chart instead.")
    was_split = base and base.view in (View.BREAKDOWN, View.RANK, View.COMPARE) and base.limit != 1
    if base and was_split and base.subject not in TIME_BUCKETS and not sentence.has("identifier", "row", "it"):
        subject = subject or base.subject
    counted = nouns.head()
    measure = nouns.take(counted) if counted is not None and sentence.spans[counted].plural else None
    if not (measure or sentence.items("event")):
        measure = clues.earlier_measure(subject or "")
    return Shape(View.COMPARE, subject, measure or clues.unit)


def _view(clues: Clues) -> View | None:
    sentence, asked = clues.sentence, clues.sentence.values("diagnose")
    if not asked:
        return _implied_view(clues)
    if sentence.has("repair") and asked == {"health"}:
        return View.RECURRENCE
    return next(view for name, view in _VIEWS.items() if name in asked)


def _implied_view(clues: Clues) -> View | None:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    if sentence.has("repair") and not (nouns or sentence.has(*INTENTS, "logs", "lines")):
        return View.RECURRENCE  # "any T3s since the repair?": a bare zero could be a modem that is off
    only_splits = nouns.get(nouns.grouping() or -1) not in (None, *TIME_BUCKETS) and not sentence.has("count", "rank")
    if base and base.view is View.COMPARE and only_splits:
        return View.COMPARE
    return View.CARD if _is_bare_address(clues) else None


def _is_bare_address(clues: Clues) -> bool:
    """After a question about one modem, another's address asks the same of it."""
    types = clues.knowledge.entities
    if not clues.sentence.has("alone"):
        return False
    swaps = clues.base and any(not types[scope.entity_type].is_place for scope in clues.base.scopes)
    level = types[clues.scope_types[0]].level
    return level is not None and level <= 0 and not swaps


def _check_is_one_request(view: View, clues: Clues) -> None:
    sentence, nouns = clues.sentence, clues.nouns
    asked = sentence.values("diagnose")
    is_split = nouns.grouping() is not None
    others = ["periodic", "rate", "sorted"]
    if not (view is View.COMPARE and is_split):
        others += ["split", "per"] + ["by"] * is_split
    if view is not View.TREND and "incident" not in asked:
        others += ["rank"]
    if view in _OF_ALL_FAULTS and asked != {"incident"}:
        others += ["count", "lines"] + ["logs"] * sentence.has("show")
    if (sentence.first("show") or 0) > (sentence.first("diagnose") or 0) and sentence.has("event", "logs", "lines"):
        others += ["show"]  # "is that normal? show me the lines"
    is_of_entities = nouns.led_by("which") is not None or sentence.has("who")
    if is_of_entities and (
        view in (View.COMPARE, View.RECURRENCE) or (view in _OF_ALL_FAULTS and sentence.items("event"))
    ):
        others += ["which", "who"]
    counts_entities = view is View.INCIDENTS and nouns.led_by("count") is not None
    second = having(sentence.spans, *others, *["count"] * counts_entities)
    if second:
        words = quote(sentence.text, second[0])
        raise unclear(f"{_NAMES[view]} can't be combined with {words}. Can you ask for one, and then the other?")
    if view is View.INCIDENTS and ("cause" in asked or sentence.has("rank", "latest", "earliest")):
        sentence.remarks.append("These are all the incidents, of any cause, with the most serious first.")


def carried_over(base: Query, shape: Shape, sentence: Sentence, knowledge: Knowledge) -> Query:
    """What a follow-up keeps of the last question when the view changes."""
    if shape.view is base.view:
        return base
    base = base.but(against=())
    if shape.view in _OF_ALL_FAULTS:
        symptoms = base.lines.kinds if "why" in sentence.values("diagnose") else ()
        return base.but(lines=LineFilter(kinds=symptoms), thresholds=(), thresholds_per=None)
    if base.view.is_finding and base.view is not View.CARD and not base.lines:
        return base.but(lines=LineFilter(kinds=knowledge.fault_kinds))  # what the finding was made from
    return base


def fitted(query: Query, sentence: Sentence, data: Dataset) -> Query:
    """The query as its tool takes it. A condition that the tool would ignore is asked about."""
    types = data.knowledge.entities
    is_of_a_device = any(not scope.excluded and not types[scope.entity_type].is_place for scope in query.scopes)
    if query.view is View.CARD or (query.view is View.DIGEST and is_of_a_device):
        query = _of_one_modem(query.but(view=View.CARD, subject=None), sentence, data)
    name = _NAMES[query.view]
    if query.thresholds:
        raise unclear(f"{name} can't take a condition on how often something happened. Can you ask without it?")
    subject = types.get(query.subject or "")
    if query.subject in TIME_BUCKETS or (subject and (subject.level is None or subject.is_behind_modem)):
        raise unclear(f"{name} can be of modems, places or kinds of event. Which do you mean?")
    if query.view is View.DIGEST and len(query.windows) > 1:
        raise unclear("A digest covers one period. Which do you mean?")
    return query.but(lines=_symptoms(query, sentence, data.knowledge)) if query.view in _OF_ALL_FAULTS else query


def _symptoms(query: Query, sentence: Sentence, knowledge: Knowledge) -> LineFilter:
    """Incidents can be picked by the faults that they show. Nothing else narrows these views."""
    lines, events = query.lines, sentence.items("event")
    if not lines or lines == LineFilter(kinds=knowledge.fault_kinds):
        return LineFilter()
    if (
        query.view is View.INCIDENTS
        and lines == LineFilter(kinds=lines.kinds)
        and {*lines.kinds} < {*knowledge.fault_kinds}
    ):
        return lines
    if not events:
        return LineFilter()
    words = quote(sentence.text, events[0].span, events[-1].span)
    if "why" not in sentence.values("diagnose") or not all(item.is_wanted for item in events):
        raise unclear(f"{_NAMES[query.view]} can't be limited by {words}. Can you ask without it?")
    sentence.remarks.append(f"I took {words} as the symptom, and looked at every fault.")
    return LineFilter()


def _of_one_modem(query: Query, sentence: Sentence, data: Dataset) -> Query:
    types = data.knowledge.entities
    wanted = [scope for scope in query.scopes if not scope.excluded]
    devices = [scope for scope in wanted if not types[scope.entity_type].is_place]
    if not devices and (wanted or "card" not in sentence.values("diagnose")):
        return query.but(view=View.INCIDENTS)
    modems = sorted({m for s in devices for m in data.topology.related(s.entity_type, s.values, MODEM)})
    if devices and not modems:
        name = devices[0].values[0]
        raise unclear(
            f"The logs link no modem to `{name}`.", Choice(label="show its lines", question=f"show the logs for {name}")
        )
    if len(modems) != 1:
        choices = (Choice(label=f"`{modem}`", question=f"how is {modem} doing?") for modem in modems[:5])
        raise unclear("Which modem? I check one at a time.", *choices)
    if devices[0].entity_type != MODEM:
        sentence.remarks.append(f"`{devices[0].values[0]}` belongs to modem `{modems[0]}`.")
    return query.but(scopes=(Scope(entity_type=MODEM, values=tuple(modems)),))
