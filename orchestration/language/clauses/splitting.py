"""Cuts a message into clauses: at punctuation, and where talk runs into a question without any."""

from itertools import takewhile

from orchestration.language.clauses.clause import ASKING, FILTERS, SUBSTANCE, TALK, Clause
from orchestration.language.spans import Spans, role_at, without

_PAUSES = ("stop", "comma", "dash")


def split(spans: Spans) -> list[Clause]:
    clauses = [Clause()]
    for index, span in enumerate(spans):
        before, rest = clauses[-1], Clause(takewhile(lambda later: later.role not in _PAUSES, spans[index:]))
        if span.role == "comma" and _is_between_names(spans, index):
            before.append(span)
        elif not rest:
            clauses.append(Clause())
        elif before and (_is_subordinate(rest, before) or _opens_question(rest, before) or _opens_remark(rest, before)):
            clauses.append(Clause([span]))
        else:
            before.append(span)
    return [clause for clause in clauses if without(clause, "not", "you", "and", "but", "speaker", "is")]


def _is_between_names(spans: Spans, comma: int) -> bool:
    return role_at(spans, comma - 1) == Clause(spans[comma + 1 : comma + 3]).first("and", "or") == "identifier"


def _is_subordinate(rest: Clause, before: Clause) -> bool:
    return rest.first() in ("because", "if") and before[-1].role != "only"


def _opens_question(rest: Clause, before: Clause) -> bool:
    """ "care wants to know how many ..."."""
    is_talk = (
        not before.is_plain or before.has("because", "if") or (before.first() == "speaker" and not before.has("show"))
    )
    if not is_talk or (before.opening in ASKING and before.has(*SUBSTANCE)):
        return False
    if rest.first() in ("diagnose", "definition"):
        is_an_object = before[-1].role == "the" and before.has("show")  # "the boss wants the start of the outage"
        return before.has(*TALK) and not (before.has(*ASKING, "because") or before.is_yes_or_no or is_an_object)
    if not rest.has(*SUBSTANCE):
        return False
    if rest.first() == "lasting":
        return True
    match "rank" if rest.first("number") == "rank" else rest.first():  # "the boss wants the 3 worst"
        case "rank" | "split" | "periodic":
            is_an_object = rest.first() == "periodic" and before[-1].role == "article"  # "wants a timeline"
            return len(before) > 1 and not is_an_object and before.has(*TALK) and not before.has(*SUBSTANCE, *ASKING)
        case "show":
            return "imperative" in rest[0].uses and not before.has(*ASKING) and before[-1].role != "speaker"
        case "speaker":
            return role_at(rest, 1) == "show" and before.opening != "show"
        case "which" | "who" | "where" | "when":
            is_relative = before[-1].role in ("noun", "event") or Clause(before[-2:]).has("logs", "lines")
            return not is_relative
    is_opener = rest.first() in ("you", "any") or rest[0].words.startswith(("how m", "how often"))
    return is_opener and not (before.opening == "show" and before.has(*SUBSTANCE))


def _opens_remark(rest: Clause, before: Clause) -> bool:
    """ "... on NRTH03A01 the tech is outside"."""
    if before[-1].role not in ("identifier", "time") or rest.is_plain or rest.has(*FILTERS):
        return False
    is_a_period = rest.first() == "restrictor" and any(span.words == "we" for span in rest[1:2])  # "while we spliced"
    return rest.first("the", "and", "restrictor") in ("chatter", "speaker") and not is_a_period
