"""Tells the question from the chatter around it, and spots what must be declined."""

from dataclasses import dataclass, field

from orchestration.language.problems import declined, quote
from orchestration.language.spans import Pattern, Span, Spans, having, role_at, without

_ASKING = ("count", "which", "who", "where", "when", "rank", "split", "periodic", "diagnose", "help")
_EDITING = ("switch", "drop", "undo", "narrow", "except", "add")
_SUBSTANCE = ("identifier", "event", "time", "noun", "logs", "lines", "ambiguous", "everything", "row", "bounds")
_TALK = ("speaker", "chatter", "because")
_STRANGE = ("unknown", "unavailable", "unsupported", "action", "down")
_CONDITIONS = ("only", "except", "not", "with", "restrictor", "narrow", "but", "where", "excluded")
_PLACING = ("on", "in", "for", "from", "at", "after", "before", "since", "between", "until", "that")

_COMMAND = Pattern(
    "^ (you|speaker|and|only|also|switch|show|to|help)* (action|event (?= identifier|it|that|those|the|all|whichever|speaker|row))"
)
_YES_OR_NO = Pattern("^ (and|but|also|you|not)* (is|has|any)")
_STATEMENT = Pattern(
    "^ (and|but|also)? (the|article|it|that)? (noun|it|identifier|those|unknown|time)+ (is|has|possessive)"
)


@dataclass
class Clauses:
    question: Spans
    asides: list[Spans] = field(default_factory=list)


def separate(text: str, spans: Spans) -> Clauses:
    clauses = _split(spans)
    for clause in clauses:
        _decline_commands(clause)
    asks = [_asks(clause) for clause in clauses]
    first_ask = asks.index(True) if any(asks) else len(clauses)
    kept = [
        asked or not _is_aside(clause, index > first_ask)
        for index, (clause, asked) in enumerate(zip(clauses, asks, strict=True))
    ]
    if not having(
        [span for clause, keep in zip(clauses, kept, strict=True) if keep for span in clause],
        *_SUBSTANCE,
        *_ASKING,
        *_EDITING,
        "show",
    ):
        kept = [
            keep or bool(having(clause, *_SUBSTANCE, "unavailable")) for clause, keep in zip(clauses, kept, strict=True)
        ]
    result = Clauses([])
    for clause, keep in zip(clauses, kept, strict=True):
        if not keep:
            result.asides.append(clause)
        else:
            result.question += [Span("comma", None, clause[0].start, clause[0].start, ",")] * bool(
                result.question
            ) + clause
    _decline_topics(text, result.question)
    return result


def _split(spans: Spans) -> list[Spans]:
    clauses: list[Spans] = [[]]
    for span in spans:
        current = clauses[-1]
        # "care wants to know how many ..." has no punctuation where the question starts.
        opens = span.role in (*_ASKING, "you") or (span.role in ("show", "any") and bool(having(current, *_STRANGE)))
        after_talk = opens and having(current, *_TALK, "unknown") and not having(current, *_ASKING)
        if after_talk and not (having(current, "show") and having(current, *_SUBSTANCE) and span.role != "count"):
            if having(current, *_TALK) and (span.role != "rank" or not having(current, *_SUBSTANCE)):
                clauses.append([])
        if span.role in ("stop", "comma", "dash", "because"):
            clauses.append([])
        if span.role not in ("stop", "comma", "dash"):
            clauses[-1].append(span)
    return [clause for clause in clauses if without(clause, "not", "you", "and", "but", "speaker", "is")]


def _asks(clause: Spans) -> bool:
    if clause[0].role == "because":
        return False
    if clause[0].role == "speaker" and not having(clause, "show", "you", "to", *_EDITING):
        return False  # "we split a node last week"
    is_plain = not having(clause, *_STRANGE, "chatter")
    has_substance = bool(having(clause, *_SUBSTANCE, "unavailable"))
    if having(clause, *_ASKING):
        opens_with_it = role_at(without(clause, "and", "but", "you", "the", "also"), 0) in _ASKING
        return (is_plain and not having(clause, "help", "diagnose")) or (
            has_substance and (opens_with_it or not having(clause, *_TALK))
        )
    if having(clause, "show"):
        opens_with_it = role_at(without(clause, "and", "but", "you", "speaker", "only", "also"), 0) == "show"
        if has_substance:
            return opens_with_it or is_plain or bool(having(clause, "logs", "lines"))
        return is_plain and bool(having(clause, "those", "number", "more"))
    return (
        has_substance
        and bool(_YES_OR_NO.search(clause))
        and (is_plain or clause[0].words not in ("got", "had", "been"))
    )


def _is_aside(clause: Spans, follows_question: bool) -> bool:
    """In doubt it is not one: the question is then asked back, rather than answered without a condition."""
    first = role_at(without(clause, "and"), 0)
    is_strange = bool(having(clause, *_STRANGE))
    if first == "because":
        return True
    if not is_strange and not having(clause, "chatter") and having(clause, *_EDITING):
        return False
    if first in _CONDITIONS and (first not in ("not", "restrictor", "but") or not having(clause, *_TALK)):
        return first == "not" and not having(clause, *_SUBSTANCE) and not follows_question
    if having(clause, "only") and (having(clause, "show") or clause[-1].role == "only"):
        return False
    if first in _PLACING and is_strange and not having(clause, *_TALK) and not _STATEMENT.search(clause):
        return False
    if having(clause, *_TALK):
        return not (follows_question and first == "restrictor" and having(clause, "event", "time"))
    if _STATEMENT.search(clause) or first in ("help", "diagnose", "show", "you"):
        return is_strange or not having(clause, "identifier", "row", "bounds") or bool(having(clause, "event"))
    if not is_strange:
        return False
    return not follows_question and (not having(clause, "noun") or not clause[-1].plural)


def _decline_commands(clause: Spans) -> None:
    found = _COMMAND.search(clause)
    if not found or not having(clause[found[1] :], "identifier", "it", "that", "those", "noun", "whichever", "row"):
        return
    verb = clause[found[1] - 1]
    is_report = clause[0].role == "speaker" and not having(clause[: found[1]], "you", "to")
    is_order = verb.role == "action" or verb.words in ("reboot", "reset", "restart", "bounce", "power cycle")
    if is_order and not is_report and not having(clause, "logs", "lines", "count"):
        raise declined("I can't change anything on the network: I only read logs.")


def _decline_topics(text: str, question: Spans) -> None:
    if missing := having(question, "unavailable"):
        raise declined(f"The logs that I read don't hold that ({quote(text, missing[0])}).")
    if having(question, "diagnose"):
        raise declined("I can't work out incidents or causes. I can show, count and rank the faults that were logged.")
