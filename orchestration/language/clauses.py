"""Tells the question from the chatter around it, and spots what must be declined."""

from dataclasses import dataclass
from itertools import takewhile

from orchestration.language.problems import declined, quote
from orchestration.language.spans import Pattern, Span, Spans, having, role_at, without

_BREAKS = ("stop", "comma", "dash")
_ASKING = ("versus", "count", "which", "who", "where", "when", "rank", "split", "periodic", "diagnose")
_EDITING = ("switch", "drop", "undo", "narrow", "except", "add")
_FILTERS = ("identifier", "event", "time", "row", "bounds", "ambiguous")
_SUBSTANCE = (*_FILTERS, "noun", "logs", "lines", "in_logs", "everything", "unavailable")
_TALK = ("speaker", "chatter", "because")
_STRANGE = ("unknown", "unavailable", "unsupported", "action", "down", "chatter")
_RESTRICTING = ("only", "except", "with", "narrow", "where", "restrictor")
_PLACING = ("on", "in", "for", "from", "at", "after", "before", "since", "between", "until")
_LEAD_IN = ("and", "but", "also", "you", "speaker", "the", "article", "only", "to", "is", "switch", "help")
_IMPERATIVES = ("show", "give", "pull", "display", "dump", "get", "fetch", "grab", "need", "bring", "provide", "send")
_WISHES = ("want", "need", "care", "interested", "would like", "like", "looking", "require", "am after")
_ORDERS = ("reboot", "reset", "restart", "bounce", "power cycle")

_COMMAND = Pattern(
    "^ (you|speaker|and|only|also|switch|show|to|help)* "
    "(action|event (?= identifier|it|that|those|the|all|whichever|speaker|row))"
)
_RANKED_NOUN = Pattern("rank number? noun|(per|by) noun")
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
        asking = [
            clause
            for clause in asking
            if _is_plain(clause) or having(clause, *_ASKING, *_FILTERS) or _is_restricted_wish(clause)
        ]
    outright = next(
        (c for c in asking if _opening(c) in ("count", "which") and having(c, "noun", "event", "logs", "lines")), None
    )
    # Before an outright question, "covering for the lead today" is talk, though each word is known.
    talk = [
        c
        for c in asking
        if outright and c[0].start < outright[0].start and _opening(c) not in (*_ASKING, "show") and _is_wordy(c)
    ]
    asking = [clause for clause in asking if clause not in talk]
    start = asking[0][0].start if asking else len(text)
    kept = [c for c in clauses if c in asking or not (c in talk or _is_aside(c, c[0].start > start))]
    if not asking and not any(having(without(clause, "identifier"), *_SUBSTANCE, *_EDITING) for clause in kept):
        # Nothing else says what is wanted, so no clause that might can be passed over.
        names_one = any(having(clause, "identifier") for clause in kept)
        might = [c for c in clauses if having(c, *_SUBSTANCE) and not (names_one and having(c, *_TALK))]
        kept = [clause for clause in clauses if clause in kept or clause in might]
    question = [
        span for clause in kept for span in (Span("comma", None, clause[0].start, clause[0].start, ","), *clause)
    ]
    _decline_topics(
        text,
        question
        if any(having(clause, *_SUBSTANCE) for clause in asking)
        else [*question, *having(spans, "unavailable", *["diagnose"] * (not question))],
    )
    return Clauses(question[1:], [span for clause in clauses if clause not in kept for span in clause])


def _split(spans: Spans) -> list[Spans]:
    clauses: list[Spans] = [[]]
    for index, span in enumerate(spans):
        before, rest = clauses[-1], list(takewhile(lambda later: later.role not in _BREAKS, spans[index:]))
        if span.role == "comma" and _is_in_a_list(spans, index):
            before.append(span)
            continue
        is_subordinate = span.role in ("because", "if") and role_at(before, len(before) - 1) != "only"
        if not rest or is_subordinate or (before and (_opens_question(rest, before) or _opens_remark(rest, before))):
            clauses.append([])
        if rest:
            clauses[-1].append(span)
    return [clause for clause in clauses if without(clause, "not", "you", "and", "but", "speaker", "is")]


def _is_in_a_list(spans: Spans, comma: int) -> bool:
    following = role_at(without(spans[comma + 1 : comma + 3], "and", "or"), 0)
    return role_at(spans, comma - 1) == following == "identifier"


def _opens_question(rest: Spans, before: Spans) -> bool:
    """ "care wants to know how many ..." has no punctuation where the question starts."""
    is_talk = having(before, *_STRANGE, "because", "if") or (before[0].role == "speaker" and not having(before, "show"))
    is_asking_already = _opening(before) in _ASKING and having(before, *_SUBSTANCE)
    if not is_talk or is_asking_already or not having(rest, *_SUBSTANCE):
        return False
    match rest[0].role:
        case "rank" | "split" | "periodic":
            return not having(before, *_SUBSTANCE, *_ASKING) and len(before) > 1 and bool(having(before, *_TALK))
        case "show":
            return (
                rest[0].words.split()[0] in _IMPERATIVES
                and not having(before, *_ASKING)
                and before[-1].role != "speaker"
            )
        case "speaker":
            return role_at(rest, 1) == "show" and _opening(before) != "show"
        case "which" | "who" | "where" | "when":  # after a noun it starts a relative clause
            return before[-1].role not in ("noun", "logs", "lines", "event") and role_at(
                before, len(before) - 2
            ) not in ("logs", "lines")
    is_opener = rest[0].role in ("you", "any") or rest[0].words.startswith(("how m", "how often"))
    return is_opener and not (_opening(before) == "show" and having(before, *_SUBSTANCE))


def _opens_remark(rest: Spans, before: Spans) -> bool:
    """ "... on NRTH03A01 the tech is outside" has none where it ends."""
    opener = role_at(without(rest, "the", "and", "restrictor"), 0)
    is_about_people = opener == "chatter" or (
        opener == "speaker" and not (rest[0].role == "restrictor" and rest[1].words == "we")
    )
    return (
        before[-1].role in ("identifier", "time")
        and is_about_people
        and not _is_plain(rest)
        and not having(rest, *_FILTERS)
    )


def _opening(clause: Spans) -> str:
    return role_at(without(clause, *_LEAD_IN), 0)


def _is_wordy(clause: Spans) -> bool:
    return (
        not _YES_OR_NO.search(clause)
        and not having(clause, "event", "identifier", "bounds")
        and not _RANKED_NOUN.search(clause)
    )


def _is_plain(clause: Spans) -> bool:
    return not having(clause, *_STRANGE)


def _is_report(clause: Spans) -> bool:
    """ "we split a node last week", "the customer read me the sticker"."""
    verbs = having(clause, "show")
    if role_at(without(clause, "and", "but", "the"), 0) != "speaker" or having(clause, "you", *_EDITING):
        return False
    return not verbs or (not _is_plain(clause) and not _is_wish(clause))


def _is_wish(clause: Spans) -> bool:
    return any(verb.words.startswith(_WISHES) for verb in having(clause, "show"))


def _is_restricted_wish(clause: Spans) -> bool:
    """ "I only care about ..."."""
    return _is_wish(clause) and any(
        span.words != "just" or having(clause, "noun", "those") for span in having(clause, "only")
    )


def _asks(clause: Spans) -> bool:
    if clause[0].role in ("because", "if", "restrictor") or _is_report(clause):
        return False
    has_substance = bool(having(clause, *_SUBSTANCE))
    if _opening(clause) in (*_ASKING, "show"):
        if clause[0].role == "which" and role_at(clause, 1) == "is" and not without(clause[2:], "identifier"):
            return False  # "the address, which is X"
        is_whole = having(without(clause, "diagnose"), *_ASKING, "those", "number", "more")
        return has_substance or (_is_plain(clause) and bool(is_whole))
    if having(clause, *_ASKING, "show"):
        is_statement = _STATEMENT.search(clause) and not having(clause, "count", "which", "rank")
        return not is_statement and (_is_plain(clause) or (has_substance and not having(clause, *_TALK)))
    is_question = clause[0].words not in ("got", "had", "been") or (
        _is_plain(clause) and having(clause, *_FILTERS, "any")
    )
    return has_substance and bool(is_question and _YES_OR_NO.search(clause))


def _is_aside(clause: Spans, follows_question: bool) -> bool:
    """In doubt it is not one: the question is then asked back, rather than answered without a condition."""
    first = role_at(without(clause, "and", "but"), 0)
    is_condition = follows_question and having(clause, *_SUBSTANCE, "those") and role_at(clause, 1) != "you"
    if first == "because" or (first == "if" and not is_condition):
        return True
    if _is_plain(clause) and (having(clause, *_EDITING) or first in ("not", "only")):
        return first == "speaker" and follows_question and not having(clause, *_FILTERS, "number")  # "I mean ..."
    names_a_zone = clause[-1].role == "times" and not having(clause, "number", "bounds") and len(clause) <= 4
    if _restricts(clause, first, follows_question) or (
        names_a_zone and clause[-1].words == "time" and follows_question
    ):
        return False
    if (
        follows_question
        and not _is_plain(clause)
        and clause[-1].plural
        and len(clause) <= 3
        and not having(clause, "is", "has", "speaker")
    ):
        return False  # "business accounts"
    if having(clause, "unsupported") and not having(clause, *_TALK):
        return False
    if having(clause, *_TALK) or first in ("help", "diagnose", "show", "you", "which", "is", "has"):
        return True
    if (
        first == "time"
        and follows_question
        and not _is_plain(clause)
        and role_at(clause, 1) in ("the", "speaker", "that")
    ):
        return True  # "on Sunday, the night the clocks changed"
    if _STATEMENT.search(clause):
        return not _is_plain(clause) or bool(having(clause, "event")) or not having(clause, "time", "row", "bounds")
    if _is_plain(clause):
        return False
    # What is left is a fragment: a heading before the question, and an idiom after it, or else "business modems".
    if any(noun.plural for noun in having(clause, "noun")) and clause[0].role not in ("that", "those"):
        return False
    is_bare = not without(clause, "unknown") and len(clause) <= 3
    return not follows_question or not (is_bare or having(clause, *_FILTERS, "unavailable", "unsupported"))


def _restricts(clause: Spans, first: str, follows_question: bool) -> bool:
    is_about_people = bool(having(clause, *_TALK, "you"))
    has_substance = bool(having(clause, *_SUBSTANCE))
    if first in ("restrictor", "if"):
        return not is_about_people or (follows_question and clause[1].words == "we")
    if first == "not":
        return not is_about_people and (has_substance or (follows_question and not having(clause, "speaker", "those")))
    if first in _RESTRICTING or clause[-1].role in ("only", "excluded"):
        return follows_question or has_substance or not (clause[0].words == "just" or is_about_people)
    if _is_restricted_wish(clause):
        return True
    if first not in _PLACING or _is_plain(clause) or is_about_people or _STATEMENT.search(clause):
        return False
    # "for the weekly review, ..." is a purpose; "for business modems" and "during the storm" are conditions.
    is_purpose = first in ("for", "at", "on", "from") and not any(noun.plural for noun in having(clause, "noun"))
    return follows_question or not is_purpose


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
