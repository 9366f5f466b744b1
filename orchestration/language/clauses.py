"""Tells the question from the chatter around it, and spots what must be declined."""

from dataclasses import dataclass

from orchestration.language.problems import declined, quote
from orchestration.language.spans import Pattern, Span, Spans, having, role_at, without

_ASKING = ("count", "which", "who", "where", "when", "rank", "split", "periodic", "diagnose")
_EDITING = ("switch", "drop", "undo", "narrow", "except", "add")
_FILTERS = ("identifier", "event", "time", "row", "bounds", "ambiguous")
_SUBSTANCE = (*_FILTERS, "noun", "logs", "lines", "in_logs", "everything", "unavailable")
_TALK = ("speaker", "chatter", "because")
_STRANGE = ("unknown", "unavailable", "unsupported", "action", "down", "chatter")
_RESTRICTING = ("only", "except", "with", "narrow", "where", "restrictor")
_PLACING = ("on", "in", "for", "from", "at", "after", "before", "since", "between", "until")
_LEAD_IN = ("and", "but", "also", "you", "speaker", "the", "article", "only", "to", "is", "switch", "help")
_IMPERATIVES = ("show", "give", "pull", "display", "dump", "get", "fetch", "grab", "need", "bring", "provide", "send")
_ORDERS = ("reboot", "reset", "restart", "bounce", "power cycle")

_COMMAND = Pattern(
    "^ (you|speaker|and|only|also|switch|show|to|help)* "
    "(action|event (?= identifier|it|that|those|the|all|whichever|speaker|row))"
)
_YES_OR_NO = Pattern("^ (and|but|also|you|not)* (is|has|any)")
_STATEMENT = Pattern(
    "^ (and|but|also)? (the|article|it|that)? (noun|it|that|identifier|those|unknown|time)+ (is|has|possessive)"
)


@dataclass
class Clauses:
    question: Spans
    asides: Spans


def separate(text: str, spans: Spans) -> Clauses:
    clauses = _split(spans)
    for clause in clauses:
        _decline_commands(clause)
    asking = [clause for clause in clauses if _asks(clause)]
    if any(_is_plain(clause) and having(clause, *_ASKING) for clause in asking):
        # Beside a clear question, "need it for the ticket" is no second request.
        asking = [clause for clause in asking if _is_plain(clause) or having(clause, *_ASKING, *_FILTERS, "only")]
    start = asking[0][0].start if asking else len(text)
    kept = [clause for clause in clauses if clause in asking or not _is_aside(clause, clause[0].start > start)]
    if not any(having(clause, *_SUBSTANCE, *_ASKING, *_EDITING, "show") for clause in kept):
        kept = [clause for clause in clauses if clause in kept or having(clause, *_SUBSTANCE)]
    question = [
        span for clause in kept for span in (Span("comma", None, clause[0].start, clause[0].start, ","), *clause)
    ]
    _decline_topics(text, question)
    return Clauses(question[1:], [span for clause in clauses if clause not in kept for span in clause])


def _split(spans: Spans) -> list[Spans]:
    clauses: list[Spans] = [[]]
    for span in spans:
        if span.role in ("stop", "comma", "dash", "because") or _opens_question(span, clauses[-1]):
            clauses.append([])
        if span.role not in ("stop", "comma", "dash"):
            clauses[-1].append(span)
    return [clause for clause in clauses if without(clause, "not", "you", "and", "but", "speaker", "is")]


def _opens_question(span: Span, before: Spans) -> bool:
    """ "care wants to know how many ..." has no punctuation where the question starts."""
    is_talk = having(before, *_STRANGE, "because") or (role_at(before, 0) == "speaker" and not having(before, "show"))
    if not is_talk or (
        _opening(before) in (*_ASKING, "show") and having(before, *_SUBSTANCE) and not having(before, *_TALK)
    ):
        return False
    if span.role in ("split", "periodic") and before[-1].role == "speaker":
        return False
    if span.role == "rank":
        return not having(before, *_SUBSTANCE, *_ASKING) and bool(having(before, *_TALK))
    if span.role == "show":
        return span.words.split()[0] in _IMPERATIVES and not having(before, *_ASKING)
    is_second_question = _opening(before) in _ASKING and bool(having(before, *_SUBSTANCE))
    return span.role in (*_ASKING, "you", "any") and not is_second_question


def _opening(clause: Spans) -> str:
    return role_at(without(clause, *_LEAD_IN), 0)


def _is_plain(clause: Spans) -> bool:
    return not having(clause, *_STRANGE)


def _asks(clause: Spans) -> bool:
    is_report = clause[0].role == "speaker" and not having(clause, "show", "you", "to", *_EDITING)  # "we split a node"
    if clause[0].role == "because" or is_report:
        return False
    has_substance = bool(having(clause, *_SUBSTANCE))
    if having(clause, *_ASKING, "show"):
        is_whole = having(without(clause, "diagnose"), *_ASKING, "those", "number", "more")
        if _opening(clause) in (*_ASKING, "show"):
            return has_substance or (_is_plain(clause) and bool(is_whole))
        is_statement = _STATEMENT.search(clause) and not having(clause, "count", "which", "rank")
        return not is_statement and (_is_plain(clause) or (has_substance and not having(clause, *_TALK)))
    return (
        has_substance
        and bool(_YES_OR_NO.search(clause))
        and (_is_plain(clause) or clause[0].words not in ("got", "had", "been"))
    )


def _is_aside(clause: Spans, follows_question: bool) -> bool:
    """In doubt it is not one: the question is then asked back, rather than answered without a condition."""
    first = role_at(without(clause, "and", "but"), 0)
    if first == "because":
        return True
    if _is_plain(clause) and (having(clause, *_EDITING) or first in ("not", "only")):
        return False
    if _restricts(clause, first, follows_question):
        return False
    if having(clause, *_TALK) or first in ("help", "diagnose", "show", "you"):
        return True
    if _STATEMENT.search(clause):
        return not _is_plain(clause) or bool(having(clause, "event")) or not having(clause, *_FILTERS)
    # What is left is a fragment. Before the question it is a heading, unless it names some "business modems".
    return not _is_plain(clause) and not follows_question and not any(noun.plural for noun in having(clause, "noun"))


def _restricts(clause: Spans, first: str, follows_question: bool) -> bool:
    is_about_people = bool(having(clause, *_TALK))
    if first in ("restrictor", "not"):  # "if I take the pod down, ..." sets the scene
        return not is_about_people and (first == "restrictor" or follows_question or bool(having(clause, *_SUBSTANCE)))
    if first in _RESTRICTING or clause[-1].role in ("only", "excluded"):
        return first != "only" or clause[0].words != "just" or bool(having(clause, *_SUBSTANCE)) or follows_question
    if having(clause, "only") and any(
        verb.words.startswith(("want", "need", "care", "interested")) for verb in having(clause, "show")
    ):
        return True
    if first not in _PLACING or _is_plain(clause) or is_about_people or _STATEMENT.search(clause):
        return False
    # "for the weekly review, ..." is a purpose; "for business modems" and "during the storm" are conditions.
    return (
        first not in ("for", "at", "on", "from")
        or follows_question
        or any(noun.plural for noun in having(clause, "noun"))
    )


def _decline_commands(clause: Spans) -> None:
    found = _COMMAND.search(clause)
    if not found or not having(clause[found[1] :], "identifier", "it", "that", "those", "noun", "whichever", "row"):
        return
    verb = clause[found[1] - 1]
    is_report = clause[0].role == "speaker" and not having(clause[: found[1]], "you", "to")
    if (
        (verb.role == "action" or verb.words in _ORDERS)
        and not is_report
        and not having(clause, "logs", "lines", "count")
    ):
        raise declined("I can't change anything on the network: I only read logs.")


def _decline_topics(text: str, question: Spans) -> None:
    if missing := having(question, "unavailable"):
        raise declined(f"The logs that I read don't hold that ({quote(text, missing[0])}).")
    if having(question, "diagnose"):
        raise declined("I can't work out incidents or causes. I can show, count and rank the faults that were logged.")
