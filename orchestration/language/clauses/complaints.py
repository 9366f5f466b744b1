"""A complaint about one modem asks for its card, in whatever words.

The card has the modem's state, levels, faults and neighbours, so no unknown word in the complaint can change it.
"""

from config.knowledge import MODEM
from orchestration.language.clauses.clause import ASKING, STRANGE, Clause
from orchestration.language.clauses.splitting import split
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Span, Spans, having
from tools.diagnosis.own_log import is_own_log
from tools.query.keys import LABEL, READING
from tools.store.dataset import Dataset

_OTHER_REQUESTS: tuple[Role, ...] = (
    *("count", "rank", "split", "per", "periodic", "share", "aggregate", "when", "lasting", "extreme", "context"),
    *("export", "definition", "logs", "in_logs", "levels", "where", "unavailable", "versus", "repair", "row"),
    *("switch", "everywhere", "container", "who", "action"),
)
_ASKS_IF_UP = Pattern("identifier is state $")
_OF_HEALTH = {"card", "health", "why", "incidents", "drop"}


def complaint_in(spans: Spans, question: Spans, data: Dataset, *, follows_a_modem: bool) -> Spans | None:
    """The request for the card. `question` is the part of the message that is not plainly talk."""
    names = {tuple(s.value.seen_as.items()): s for s in having(spans, "identifier") if s.value.seen_as}
    is_a_device = all(not data.knowledge.entities[kind].is_place for name in names for kind, _ in name)
    if len(names) > 1 or (not names and having(spans, "unseen", "identifier")):
        return None
    clauses = split(spans)
    cues = [(at, span) for at, clause in enumerate(clauses) for span in clause if _is_a_cue(span, clause)]
    is_outright = any("card" in clause.values("diagnose") for clause in clauses)
    requests = [c for c in clauses if c.is_only_a_time or _is_a_request(c, question, beside_a_card=is_outright)]
    if not (is_a_device and cues) or any(map(_asks_something_else, requests)):
        return None
    last, cue = cues[-1]
    later = [clause for clause in clauses[last + 1 :] if clause.asks or not (clauses[last].asks or clause.is_statement)]
    if any(clause.has(*STRANGE) for clause in later):
        return None  # "it is slow. Text him that we know"
    if not names and not (
        cue.role == "diagnose" or clauses[last].asks or clauses[last].is_yes_or_no or clauses[last].has("or")
    ):
        return None
    card = cue.but(role="diagnose", value="card")
    if names or follows_a_modem:
        return [card, *(names.values() or [cue.but(role="it", value=MODEM)])]
    return [card] if having(spans, "speaker") and is_own_log(data) else None  # "why does my internet drop?"


def _is_a_request(clause: Clause, question: Spans, *, beside_a_card: bool) -> bool:
    if beside_a_card:  # the rest is the customer's story, unless it opens as a question does
        return clause.asks and (clause.is_plain or clause.is_yes_or_no or clause.opening in (*ASKING, "show"))
    return clause.asks or any(span in question for span in clause)


def _is_a_cue(span: Span, clause: Clause) -> bool:
    match span.role:
        case "diagnose":
            return span.value in _OF_HEALTH and "happen" not in span.words
        case "unknown":
            return (
                span.value == "symptom"
                or "wellness" in span.uses
                or (len(clause) == 3 and span.words in ("high", "low"))
            )
        case "state":
            return clause.has("diagnose") or (
                clause.has("chatter", "speaker") and not (clause.asks or _ASKS_IF_UP.search(clause))
            )
        case "ambiguous":
            return not clause.asks
    return span.role == "failing" or _is_trouble(span)


def _is_trouble(span: Span) -> bool:
    """ "A problem" and "any issues" are vague, where "the faults" are lines."""
    return span.role == "event" and ("trouble" in span.uses or span.words == "fault")


def _asks_something_else(clause: Clause) -> bool:
    if clause.has(*_OTHER_REQUESTS) or clause.values("diagnose") - _OF_HEALTH:
        return True
    nouns, events = having(clause, "noun"), [span for span in having(clause, "event") if not _is_trouble(span)]
    names_a_column = any(noun.value.startswith((LABEL, READING)) or noun.plural for noun in nouns)
    if names_a_column or any(span.plural for span in having(clause, "lines")):
        return True
    if clause.has("diagnose"):
        return clause.has("time") and clause.asks
    is_a_request = clause.asks or not clause.has("unknown", "chatter")
    return is_a_request and bool(events or clause.has("time", "state", "trait", "bounds") or _asks_for_rows(clause))


def _asks_for_rows(clause: Clause) -> bool:
    if clause.has("show") and not clause.is_yes_or_no:
        return True
    return clause.has("which") and clause.has("noun", "event", "lines")
