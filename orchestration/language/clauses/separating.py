"""Sorts a message's clauses into the question and its asides."""

from dataclasses import dataclass

from orchestration.language.clauses.asides import is_aside
from orchestration.language.clauses.clause import ASKING, EDITING, FILTERS, SUBSTANCE, TALK, Clause
from orchestration.language.clauses.declining import decline_any_action, decline_command, decline_topics
from orchestration.language.clauses.splitting import split
from orchestration.language.problems import quote, unclear
from orchestration.language.spans import Pattern, Span, Spans, having, without
from tools.query.model import Matches

_ASKS = {"why", "incidents", "compare"}  # the diagnoses whose words make a question by themselves
_OUTRIGHT = ("count", "which", "when", "lasting", "share", "aggregate")
_OF_A_STORY = {"incident", "incidents", "why", "card"}
_IT_IS = Pattern("^ it is")
_SPLIT_BY = Pattern("(per|by) (noun|unknown)")
_RANKED_NOUN = Pattern("rank number? noun|(per|by) noun")


@dataclass
class Separated:
    question: Spans
    asides: Spans
    asks: bool = False  # outright, rather than by naming things


def separate(text: str, spans: Spans) -> Separated:
    clauses = split(spans)
    for position, clause in enumerate(clauses):
        # "I want to turn off debug logging. How many lines is it?"
        is_a_motive = clause.first() == "speaker" or clause[0].words in ("want to", "going to", "trying to")
        if not (is_a_motive and any(later.opening in _OUTRIGHT for later in clauses[position + 1 :])):
            decline_command(clause)
    asking = _asking(clauses)
    if not asking:
        decline_any_action(spans)
    talk = [*_talk_among(asking), *_story_before_a_finding(clauses)]
    asking = [clause for clause in asking if clause not in talk]
    start = _start_of_the_question(asking, clauses, len(text))
    kept = [
        clause
        for clause in clauses
        if clause in asking
        or not (clause in talk or clause.has("diagnose") or is_aside(clause, follows_question=clause[0].start > start))
    ]
    kept = _without_headings(kept, asking, text) if asking else kept
    if asking and not any(clause.has(*FILTERS, "noun", "diagnose", "definition", "mttr") for clause in kept):
        kept = [clause for clause in clauses if clause in kept or _says_of_what(clause, kept)]
    if asking and all(clause.values("diagnose") == {"card"} for clause in asking):
        kept = [clause for clause in kept if clause in asking or not clause.has("event", "number", "bounds", "unseen")]
    if asking and all(clause.has("diagnose") for clause in asking):
        kept = [clause for clause in kept if clause in asking or not _is_a_quotation(clause)]
    if not asking:
        kept = _with_all_that_might_ask(kept, clauses)
    _check_nothing_asked_is_lost(text, kept, clauses)
    question = _joined(kept)
    # With no real question beside it, "the customer asks about their bill" is the question.
    is_real = any(clause.has(*SUBSTANCE, "definition") or _asks_after_health(clause) for clause in asking)
    is_real |= any(clause.has("diagnose") for clause in asking) and bool(having(spans, "time"))
    decline_topics(text, question if is_real else [*question, *having(spans, "unavailable")] if question else spans)
    return Separated(question, [span for clause in clauses if clause not in kept for span in clause], bool(asking))


def _is_a_quotation(clause: Clause) -> bool:
    return len(clause) == 1 and isinstance(clause[0].value, Matches)


def _asks_after_health(clause: Clause) -> bool:
    return any(not span.words.startswith("what") for span in having(clause, "diagnose"))


def _says_of_what(clause: Clause, request: list[Clause]) -> bool:
    """A bare request, such as "..., count", is of what the rest of the message describes."""
    if clause.has(*TALK, "diagnose"):
        return False
    is_bare = not any(part.has("it", "those") for part in request)
    describes = clause.has("event", "trait", "state") and not clause.has("identifier")
    return describes or (is_bare and clause.has("event", "trait", "state", "noun", "logs", "lines"))


def _start_of_the_question(asking: list[Clause], clauses: list[Clause], end: int) -> int:
    """In "reboots today, not the rentals. How many?" the question begins with what it counts."""
    if asking and not any(clause.has(*SUBSTANCE, "diagnose") for clause in asking):
        return next((c for c in clauses if c in asking or (c.is_plain and c.has("event", "noun"))), asking[0])[0].start
    if not asking:  # "modems with T3s, just the corner lots"
        return next((c[0].start for c in clauses if c.is_plain and c.has("event", "trait") and c.has("noun")), end)
    return asking[0][0].start


def _check_nothing_asked_is_lost(text: str, kept: list[Clause], clauses: list[Clause]) -> None:
    """Talk can be passed over only beside a question that is whole without it."""
    is_outright = any(clause.opening in (*ASKING, "show") or clause.is_yes_or_no for clause in kept)
    is_whole = any(clause.has(*FILTERS, "diagnose", "definition", "mttr", "it", "those", "rank") for clause in kept)
    for clause in (clause for clause in clauses if kept and clause not in kept and len(clause) > 1):
        is_a_question = clause.first("and", "but") in ("which", "who", "where", "when", "is", "has", "switch")
        is_a_question |= clause[0].words == "how many"
        is_a_question |= clause.first("and", "but") == "show" and not (clause.is_plain or (clause.is_wish and is_whole))
        is_a_question |= clause.first("and", "but") == "you" and clause.has("show") and clause.has("it")
        closes = (clause is clauses[-1] or not is_whole) and is_a_question and not is_outright
        picks_things = clause.first("and", "but") in ("any", "everything", "who") and not is_whole
        splits = _SPLIT_BY.search(clause) and clause[0].start > kept[0][0].start and not clause.has(*TALK)
        tallies = clause.has("rank", "count") and clause.has("noun", "event") and not any(c.asks for c in kept)
        if closes or picks_things or splits or tallies:
            raise unclear(f"I don't understand {quote(text, clause[0], clause[-1])}. Can you say it another way?")


def _without_headings(kept: list[Clause], asking: list[Clause], text: str) -> list[Clause]:
    """Lines that are pasted above a whole question, such as an alert's, only lend it their names."""
    first = asking[-1]
    if not (first.has("event", "state", "diagnose") and first.opening in (*ASKING, "show")):
        return kept
    return [clause for clause in kept if "\n" not in text[clause[-1].end : first[0].start]]


def _asking(clauses: list[Clause]) -> list[Clause]:
    if clauses and (clauses[0].is_yes_or_no or clauses[0].opening in ASKING):
        clauses = [clause for clause in clauses if not _IT_IS.search(clause)]  # "any outages? it is top of the list"
    ordinary = [clause for clause in clauses if clause.asks and not clause.is_only_a_diagnosis]
    outright = next(filter(_has_a_topic, ordinary), None)
    asking = [clause for clause in clauses if clause in ordinary or _asks_for_a_diagnosis(clause, outright)]
    if not any(clause.is_plain and clause.has(*ASKING) for clause in asking):
        return asking
    # Beside a clear question, "need it for the ticket" is no second request.
    return [clause for clause in asking if clause.is_plain or clause.is_restricted_wish or _asks_too(clause)]


def _asks_too(clause: Clause) -> bool:
    only_mentions_one = clause.is_only_a_diagnosis and clause.first() == "unknown" and not clause.has(*FILTERS)
    return clause.has(*ASKING, *FILTERS) and not only_mentions_one  # "building the repair list, ..."


def _has_a_topic(clause: Clause) -> bool:
    """ "Which nodes?" and "show the top 5" only go on from the clause before."""
    is_specific = clause.has("noun") and clause.has(
        "identifier", "trait", "share", "aggregate", "it", "count", "rank", "split"
    )
    return is_specific or clause.has("event", "logs", "lines", "definition")


def _asks_for_a_diagnosis(clause: Clause, outright: Clause | None) -> bool:
    """Beside an outright question, "it's getting worse" and "what happened?" only lead up to it. "Why?" adds to it."""
    if not (clause.has("diagnose") and clause.could_ask):
        return False
    if not outright:
        return True
    is_a_question = clause.is_yes_or_no or (clause.first("and") == "diagnose" and clause.values("diagnose") <= _ASKS)
    compares = "compare" in clause.values("diagnose")
    return is_a_question and (compares or (clause.is_plain and clause[0].start > outright[0].start))


def _talk_among(asking: list[Clause]) -> list[Clause]:
    """Before an outright question, "topped up on coffee today" is talk, though it has a word for ranking."""
    for position, clause in enumerate(asking):
        is_outright = clause.opening in _OUTRIGHT or (clause.opening == "diagnose" and clause.is_plain and position)
        if is_outright and clause.has("noun", "event", "logs", "lines", "diagnose"):
            return [earlier for earlier in asking[:position] if _only_seems_to_ask(earlier)]
    return []


def _story_before_a_finding(clauses: list[Clause]) -> list[Clause]:
    """What leads up to "was that an incident?" or "them or us?" lends it names and times, and asks nothing itself."""
    if not (clauses and clauses[-1].is_plain and clauses[-1].values("diagnose") & _OF_A_STORY):
        return []
    *story, question = clauses
    repeated = [clause for clause in story if question.has("time") and clause.is_only_a_time]
    return [clause for clause in story if _is_narrated(clause) or clause in repeated]


def _is_narrated(clause: Clause) -> bool:
    if clause.opening in (*ASKING, "show", "on", "in", "for", "except", "not") or clause.has("diagnose", "only"):
        return clause.opening == "periodic" and len(clause) == 1  # "..., every day"
    has_a_verb = clause.has("is", "search", "affected", "chatter") and not clause.is_yes_or_no
    return has_a_verb and clause.has("unknown")


def _only_seems_to_ask(clause: Clause) -> bool:
    opens_as_one = clause.opening in (*ASKING, "show") or clause.is_yes_or_no
    is_hearsay = clause.has("chatter") and not opens_as_one
    is_hearsay |= clause.is_wish and not (clause.is_plain or clause.has(*ASKING, "only", "event"))  # "he wants answers"
    return is_hearsay or not (
        opens_as_one or clause.has("event", "trait", "identifier", "bounds") or _RANKED_NOUN.search(clause)
    )


def _with_all_that_might_ask(kept: list[Clause], clauses: list[Clause]) -> list[Clause]:
    """When nothing says what is wanted, no clause that might can be passed over."""
    if any(having(without(clause, "identifier"), *SUBSTANCE, *EDITING) for clause in kept):
        return kept
    names_one = any(clause.has("identifier") for clause in kept)
    return [c for c in clauses if c in kept or (c.has(*SUBSTANCE) and not (names_one and c.has(*TALK)))]


def _joined(clauses: list[Clause]) -> Spans:
    return [
        span for clause in clauses for span in (Span("comma", None, clause[0].start, clause[0].start, ","), *clause)
    ][1:]
