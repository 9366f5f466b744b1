"""What a message mentions, whether or not the grammar can make a question of it: names, times, kinds and so on.

Two wordings of one question have the same mentions, which is how a model's restatement is checked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from config.knowledge import MODEM
from orchestration.language.clauses.separating import separate
from orchestration.language.grammar.references import PERIODS
from orchestration.language.problems import NotAQueryError
from orchestration.language.roles import Role
from orchestration.language.spans import Span, Spans, having, role_at
from orchestration.language.tracing import with_unknowns_traced
from tools.query.keys import FIELD, LABEL, READING, is_entity
from tools.query.model import Is, Matches, Predicate, column_of, leaves
from tools.store.dataset import Dataset


class Sort(StrEnum):
    NAME = "name"  # an identifier, a quoted text, or the value of a field or a label
    TIME = "time"
    NUMBER = "number"
    KIND = "kind"  # of event, or a severity, a state or a cause
    FIELD = "field"  # any column
    LOGIC = "logic"  # a comparison, an order of events, or "or"
    REQUEST = "request"  # such as a count or a ranking
    POINTER = "pointer"  # at the thread
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Mention:
    sort: Sort
    meaning: str
    start: int
    end: int
    is_negated: bool = False
    is_aside: bool = False  # in the talk around the question
    is_loose: bool = False  # the grammar made no condition of it, as with the "before" of "how long before it cleared"
    may_be_condition: bool = False  # an unknown word that stands where one would
    is_strange: bool = False  # the vocabulary lacks it altogether, or the grammar has no use for it here
    clause: int = 0  # which of the message's
    phrase: str = ""  # the meaning of the whole time phrase that it is a word of
    in_full: str = ""  # a name that is read as one only beside other words, with those: "mac ending 8d09"
    of: str = ""  # the column that a name, or "that node", is a value of, if that is known


_CONDITIONS: tuple[Role, ...] = ("event", "trait", "state")
_FIRM: tuple[Role, ...] = (*_CONDITIONS, "time", "against", "bounds", "number", "periodic", "sequel", "ordering", "row")
_NEGATING: tuple[Role, ...] = ("not", "except", "leave")
_PAUSES: tuple[Role, ...] = ("stop", "comma", "dash")
_UNKNOWN: tuple[Role, ...] = (
    *("unknown", "chatter", "action", "unsupported", "unavailable", "ambiguous", "failing", "restrictor", "down"),
)
_REQUESTS: dict[Role, str] = {
    **{role: role for role in ("count", "share", "when", "lasting", "mttr", "export", "latest", "earliest", "rate")},
    **dict.fromkeys(("which", "who", "where"), "which"),
    **dict.fromkeys(("by", "per", "split"), "by"),
    **dict.fromkeys(("healthy", "look"), "diagnose"),
}
_REQUESTS_BY_VALUE: tuple[Role, ...] = ("aggregate", "extreme", "diagnose")
_SORTS: dict[Role, Sort] = {
    **dict.fromkeys(("number", "ordinal", "half", "few", "quarter"), Sort.NUMBER),
    **dict.fromkeys(("day", "weekday", "month", "part", "meridiem", "overnight", "tonight", "weekend"), Sort.TIME),
    **dict.fromkeys(("recently", "clock", "unit", "zone", "ago", "all_time", "recurring", "shift", "then"), Sort.TIME),
    **dict.fromkeys(("written_clock", "written_date", "instant", "offset", "since", "until", "around"), Sort.TIME),
    **dict.fromkeys(("compare", "or_more", "or_fewer", "before", "after", "order", "soon", "afterwards"), Sort.LOGIC),
    **dict.fromkeys(("kind", "severity", "event_id", "cause", "went_offline"), Sort.KIND),
    **dict.fromkeys(("nonzero", "presence"), Sort.LOGIC),
    "column": Sort.FIELD,
}
_SAME_COMPARISON: dict[Role, str] = {"over": "more_than", "under": "fewer_than"}
_BEFORE_A_CONDITION: tuple[Role, ...] = (
    *("on", "in", "for", "from", "at", "with", "of", "behind", "under", "over", "to", "by", "per", "where", "only"),
    *("before", "after", "since", "until", "between", "and", "or", "but", "that", "noun", "logs", "lines", "count"),
    *("which", "who", "rank", "any", "add", *_NEGATING),
)
_AFTER_A_CONDITION: tuple[Role, ...] = ("noun", "logs", "lines", "those", "only", "excluded", "number", *_CONDITIONS)


def mentions_in(text: str, tagged: Spans, spans: Spans, data: Dataset) -> list[Mention]:
    """`spans` are what the grammar made of the `tagged` words."""
    try:
        spans = with_unknowns_traced(text, spans, data)[0]
        clauses = separate(text, spans)
        asides = clauses.asides if clauses.question else []  # talk is only beside a question
    except NotAQueryError:
        asides = []
    mentions: list[Mention] = []
    negation: Span | None = None
    for index, span in enumerate(spans):
        clause, phrase = len(having(spans[:index], *_PAUSES)), repr(span.value) * (span.role == "time")
        found = [
            replace(one, is_aside=span in asides, clause=clause, phrase=phrase)
            for one in _mentions(text, index, spans, tagged)
        ]
        if span.role in (*_NEGATING, *_PAUSES):
            negation = span if span.role in _NEGATING else None
        elif span.role in ("excluded", "free_of") and mentions:
            mentions[-1] = replace(mentions[-1], is_negated=True)
        elif negation and any(one.sort not in (Sort.FIELD, Sort.REQUEST) for one in found):
            found = [replace(one, is_negated=not one.is_negated) for one in found]
            is_listed = role_at(spans, index + 1) in ("and", "or") and role_at(spans, index + 2) == span.role
            negation = negation if is_listed else None
        mentions += found
    return mentions


def with_unread(text: str, mentions: Sequence[Mention], unread: Sequence[tuple[int, int]]) -> list[Mention]:
    """Marks the words that the grammar stumbled on: as strange, or as loose if they say something of their own."""
    marked = list(mentions)
    for start, end in unread:
        there = [one for one in marked if one.start < end and start < one.end]
        marked = [one for one in marked if one not in there]
        clause = max((one.clause for one in marked if one.start < start), default=0)
        for one in there or [Mention(Sort.UNKNOWN, text[start:end], start, end, may_be_condition=True, clause=clause)]:
            is_firm = one.sort in (Sort.NAME, Sort.KIND) and not one.is_loose
            marked.append(replace(one, is_strange=one.sort is Sort.UNKNOWN, is_loose=not is_firm))
    return sorted(marked, key=lambda one: one.start)


def _mentions(text: str, index: int, spans: Spans, tagged: Spans) -> Iterator[Mention]:
    span = spans[index]

    def mention(sort: Sort, meaning: object) -> Mention:
        return Mention(sort, str(meaning), span.start, span.end)

    match span.role:
        case "identifier":
            yield _name(text, span)
        case "unseen" | "text" | "regex" | "command":
            yield mention(Sort.NAME, text[span.start : span.end].lower())
        case "noun":
            is_used = role_at(spans, index - 1) in ("by", "per", "aggregate") or span.value.startswith(READING)
            yield replace(mention(Sort.FIELD, span.value), is_loose=not is_used)
        case "unknown" if span.value == "symptom":
            yield replace(mention(Sort.KIND, "symptom"), is_loose=True)
        case "it" | "those" | "same" | "neighbours" if span.words != "both":
            yield replace(mention(Sort.POINTER, span.role), of=span.value if is_entity(span.value) else "")
        case "or" if role_at(spans, index - 1) in _FIRM and role_at(spans, index + 1) in _FIRM:
            yield mention(Sort.LOGIC, "or")
        case "rank":
            yield mention(Sort.REQUEST, "rank fewest" if span.value in ("least", "fewest", "lowest") else "rank most")
        case _:
            yield from _by_class(index, spans, tagged)


def _by_class(index: int, spans: Spans, tagged: Spans) -> Iterator[Mention]:
    span = spans[index]
    if having([span], *_UNKNOWN):
        unknown = Mention(Sort.UNKNOWN, span.words, span.start, span.end, is_strange=span.role == "unknown")
        yield replace(unknown, may_be_condition=_may_be_condition(index, spans))
    elif having([span], *_REQUESTS_BY_VALUE):
        yield Mention(Sort.REQUEST, f"{span.role} {span.value}", span.start, span.end)
    elif request := _REQUESTS.get(span.role):
        yield Mention(Sort.REQUEST, request, span.start, span.end)
    elif having([span], *_CONDITIONS) and _is_plain(span.value):
        yield from _values(span, span.value)
    else:
        yield from _words(span, [word for word in tagged if span.start <= word.start < span.end])


def _name(text: str, span: Span) -> Mention:
    name = span.value
    start = text.find(name.text, span.start, span.end)
    is_bare = start >= 0 and not (name.via or name.is_partial) and name.seen_as and not name.text.isdecimal()
    ends = (start, start + len(name.text)) if is_bare else (span.start, span.end)
    meaning, column = str(sorted(name.seen_as.values()) or name.text), next(iter(name.seen_as), "")
    is_the_end_of_a_mac = name.is_partial and column == MODEM and text[span.start : span.end] == name.text
    in_full = f"mac ending {name.text}" * is_the_end_of_a_mac
    return Mention(Sort.NAME, meaning, *ends, of=column, in_full=in_full)


def _is_plain(predicate: object) -> bool:
    return isinstance(predicate, Is | Matches)


def _values(span: Span, predicate: Predicate) -> Iterator[Mention]:
    column = column_of(predicate) or ""
    is_name = isinstance(predicate, Matches) or column.startswith((FIELD, LABEL))
    for leaf in leaves(predicate):
        meaning = f"{column} {sorted(leaf.values)}" if isinstance(leaf, Is) else repr(leaf)
        is_negated = isinstance(leaf, Is) and leaf.excluded
        sort, is_implied = Sort.NAME if is_name else Sort.KIND, span.start == span.end  # as a cause is by "outage"
        yield Mention(sort, meaning, span.start, span.end, is_negated, is_loose=is_implied, of=column)


def _words(span: Span, words: Spans) -> Iterator[Mention]:
    """Word by word, as the grammar may have grouped them wrongly in a message that it could not read."""
    for word, following in pairwise([*words, span]):
        sort, meaning = _SORTS.get(word.role), f"{word.role} {word.value}"
        if word.role in _SAME_COMPARISON and following.role == "number" and span.role != "time":
            sort, meaning = Sort.LOGIC, f"compare {_SAME_COMPARISON[word.role]}"
        elif word.role in ("state", "levels") or (word.role in _NEGATING and word is not span):
            sort = Sort.KIND if word.role in ("state", "levels") else Sort.LOGIC
        elif word.role in ("value", "text", "regex", "code", "identifier"):
            sort, meaning = Sort.NAME, word.words
        elif word.role == "column":
            meaning = word.value
        if sort:
            yield Mention(
                sort, meaning, word.start, word.end, is_loose=span.role not in _FIRM and sort is not Sort.NAME
            )


def _may_be_condition(index: int, spans: Spans) -> bool:
    """Such as "gold" in "gold modems", "on gold" or "modems that are gold", but not "die" in "when did it die?"."""
    if spans[index].role in ("unsupported", "unavailable", "action", "ambiguous", "restrictor"):
        return True
    passed: tuple[Role, ...] = (*_UNKNOWN, "the", "article", "all", "possessive", "speaker", "wired")
    before = next((span.role for span in reversed(spans[:index]) if span.role not in passed), "")
    after = next((span.role for span in spans[index + 1 :] if span.role not in (*_UNKNOWN, "possessive")), "")
    if spans[index].role == "chatter" and spans[index].value not in PERIODS:
        return after == "noun"
    stands_alone = before in ("", *_PAUSES) and after in ("", *_PAUSES)
    is_a_predicate = before in ("is", "has", "those", *_CONDITIONS)
    return stands_alone or is_a_predicate or before in _BEFORE_A_CONDITION or after in _AFTER_A_CONDITION
