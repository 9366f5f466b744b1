"""What the chatter around a question lends to it.

"Care gave me 10.1.2.3, which modem is that?" needs the address. "It has been down since Monday, show the logs for X"
does not need the day. Where it could go either way, the asker decides.
"""

import re
from itertools import pairwise

from config.knowledge import MODEM
from orchestration.language.clauses.clause import ASKING, FILTERS, TALK
from orchestration.language.clauses.separating import Separated
from orchestration.language.grammar.references import PERIODS
from orchestration.language.grammar.state import WENT
from orchestration.language.grammar.times.values import Point, TimePhrase
from orchestration.language.problems import Choice, NotAQueryError, quote, unclear
from orchestration.language.spans import Pattern, Span, Spans, Stretch, having, without
from tools.query.keys import FIELD, LABEL
from tools.query.model import INCIDENTS, Is, column_of

_SHORTEST_NAME = 7
_WAS_THAT = Pattern("which noun is that $")
_JUST_A_NUMBER = Pattern("(show|only) (speaker|only)? (the|article) count|^ count (?! of|is|has)")
_IS_THERE_NOW = re.compile(r"(?i)\b(?:is there|do we have|have we got|are there)\b")
_WAS_THERE = re.compile(r"(?i)\b(?:(?:was|were) (?:there|that|it|the)|did we have|th(?:at|is|e) (?:outage|incident))\b")
_PAUSE = r"[,.?!;]\s"
_OF_TROUBLE = ("complain", "calls", "calling", "caller", "ticket", "said", "says")
_POINTS_AT_A_TIME = Pattern("then|later|(in|over|for) (it|that) filter? (?= comma|$)")


def borrow_from_asides(text: str, clauses: Separated, *, in_thread: bool) -> tuple[Spans, list[str]]:
    """The question with what it needs from the chatter, and remarks on what was passed over."""
    question = clauses.question
    if not question or having(question, "definition"):
        return question, []
    asked = text[question[0].start : question[-1].end]
    question = _with_pronoun_named(question, clauses.asides)
    wanted = having(clauses.asides, "event", "trait", "identifier")
    if question[0].role in ("not", "except") and len(wanted) == 1 and having(question, wanted[0].role):
        is_wished_for = any("wish" in verb.uses for verb in having(clauses.asides, "show"))
        if not is_wished_for and question[0].role == "not":
            raise _whether_to_limit(text, asked, wanted[0])
        if is_wished_for:  # "it's T4s I want, not T3s"
            return [wanted[0].but(role="switch", value=None), wanted[0], *question], []
    if traced := _with_its_request(question, clauses.asides):
        return traced, []
    if (
        not in_thread and _WAS_THAT.search(question) and not having(clauses.asides, "identifier")
    ):  # "there was an outage on Saturday, which node was that?"
        return [*question, *having(clauses.asides, "logs", "trait", "event", "time")], []
    if (wish := _JUST_A_NUMBER.search(clauses.asides)) and not having(question, *ASKING):
        question = [*question, clauses.asides[wish[1] - 1]]
    borrowed, remarks = _identifiers(text, asked, Separated(question, clauses.asides)), []
    names_a_modem = any(MODEM in name.value.seen_as or name.value.is_address for name in borrowed)
    if not having(question, "identifier", "trait", "everywhere") and not names_a_modem:
        unseen = having(clauses.asides, "unseen") * (not borrowed)
        split_by = {
            noun.value for lead, noun in pairwise(question) if lead.role in ("by", "per") and noun.role == "noun"
        }
        labels = filter(_is_of_a_label, having(clauses.asides, "trait"))
        borrowed += [*unseen, *(label for label in labels if column_of(label.value) not in split_by)]
        if not having(question, "those", "it") and (
            speakers := [s for s in having(borrowed, "trait") if _speaks(s, clauses.asides)]
        ):
            borrowed = [span for span in borrowed if span not in speakers]
            remarks += [_as_background(text, asked, span, question) for span in speakers]
    _check_is_wanted(text, asked, borrowed, clauses.asides)
    leans_on_the_thread = in_thread and clauses.asks and not having(question, "noun")
    is_specific = bool(borrowed or having(question, "identifier", "row") or leans_on_the_thread)
    names_events = bool(having(question, "event", "logs", "lines", "in_logs", "everything", "rank"))
    is_about_wiring = is_specific and not names_events and bool(having(question, "noun", "where"))
    is_about_wiring &= not having(question, "diagnose")
    if not having(question, *ASKING, "per", "by", "logs", "lines") and having(clauses.asides, "event"):
        question = [*question, *having(clauses.asides, "periodic")]  # "for slide 4 I'd like T3s day by day, this week"
    for span in having(clauses.asides, "bounds"):
        if having(clauses.asides, "event") and not having(question, "event"):
            raise unclear(f"Is {quote(text, span)} a condition? If so, put it in the question itself.")
    afterword = having([span for span in clauses.asides[-1:] if span.start > question[-1].end], "number")
    if afterword and having(question, "rank") and not having(question, "number"):  # "..., I'll take four"
        raise unclear(f"Is {quote(text, afterword[0])} how many you want? If so, say “top {afterword[0].value}”.")
    findings = Stretch(question).values("diagnose")
    for span in clauses.asides:
        if span.value in ("incident", INCIDENTS) and not findings and any(WENT in s.uses for s in question):
            raise unclear(
                f"Is that about {quote(text, span)}? If so, ask “how many modems were hit by the outage on X?”."
            )
    for span in having(clauses.asides, "time", "event"):
        is_time = span.role == "time"
        if is_time and _lends_its_day(span, question):
            borrowed.append(span.but(value=TimePhrase("at", Point(day=span.value.first.day))))
            continue
        has_its_day = any(_lends_its_day(time, question) for time in having(clauses.asides, "time"))
        has_its_own = having(question, span.role) and not (is_time and having(question, "then") and not has_its_day)
        if (
            has_its_own
            or (is_about_wiring and _is_told(text, span, clauses))
            or (is_time and having(question, "all_time"))
            or (is_time and having(question, "now") and having(question, "state"))
        ):
            continue
        if is_time and "recurrence" in findings:  # "we fixed it at 3pm, did it recur?"
            question = [*question, span.but(role="repair"), span]
        elif not (is_time or in_thread) and having(question, "those"):  # "I keep seeing X. How many of those today?"
            question = [span if word.role == "those" else word for word in question]
        elif _dates_the_same_event(text, span, clauses) or (
            _is_needed(span, question, findings, asked) and (is_time or not (names_events or in_thread))
        ):
            borrowed.append(span)
        elif (
            (is_time and "incident" in findings and _IS_THERE_NOW.search(asked))
            or _is_of_the_asker(text, span, clauses.asides)
            or (is_specific and not (is_time and span.value.second) and _is_told(text, span, clauses))
            or (
                not is_time
                and (findings or (is_specific and having(question, "logs", "lines")) or (in_thread and clauses.asks))
            )
        ):
            remarks.append(f"I took {quote(text, span)} as background, not as a filter.")
        elif borrowed:
            raise unclear(f"Is {quote(text, span)} a condition? If so, put it in the question itself.")
        else:
            raise _whether_to_limit(text, asked, span)
    if having(borrowed, "time") and (pointer := _POINTS_AT_A_TIME.search(question)):
        question = question[: pointer[0]] + question[pointer[1] :]
    if in_thread and not having(question, "identifier", "row"):
        borrowed += [row for row in having(clauses.asides, "row") if not row.words.isalpha()][:1]
    question = _without_words_for(borrowed, question, in_thread=in_thread)
    introduced = [part for span in borrowed for part in (span.but(role="for", value=None, words="for"), span)]
    return question + introduced, remarks


def _lends_its_day(time: Span, question: Spans) -> bool:
    """ "The mess on Friday, 11 to 2: what was that?"."""
    own = [span.value for span in having(question, "time")]
    has_only_hours = bool(own) and all(phrase.first.lacks_day and phrase.mode != "since" for phrase in own)
    return has_only_hours and time.value.mode == "at" and bool(time.value.first.day)


def _dates_the_same_event(text: str, time: Span, clauses: Separated) -> bool:
    """ "He says it reset over the weekend. How many resets do we show?"."""
    asked = [event.value for event in having(clauses.question, "event")]
    told = (event for event in having(clauses.asides, "event") if not re.search(_PAUSE, _between(text, time, event)))
    is_of_one_modem = any(MODEM in name.value.seen_as for name in having(clauses.asides, "identifier"))
    return time.role == "time" and is_of_one_modem and any(event.value in asked for event in told)


def _without_words_for(borrowed: Spans, question: Spans, *, in_thread: bool) -> Spans:
    """ "Their", "it" and "the node" stand for what was borrowed."""
    if not having(borrowed, "identifier", "trait"):
        return question
    places = {kind for name in having(borrowed, "identifier") for kind in name.value.seen_as} - {MODEM}
    spent = [span for span in having(question, "those") if not in_thread or span.words in ("their", "they")]
    if not (in_thread or having(borrowed, "identifier")):
        spent += [span for span in having(question, "it") if not span.value]
    for the, noun in pairwise(question):
        if the.role == "the" and noun.role == "noun" and noun.value in places and not noun.plural:
            spent += [the, noun]
    return [span for span in question if span not in spent]


def _speaks(label: Span, asides: Spans) -> bool:
    """In "Technicolor is asking ..." it is a company, and not its modems."""
    following = asides[asides.index(label) + 1 :][:3]
    is_one_name = isinstance(label.value, Is) and len(label.value.values) == 1
    return is_one_name and bool(having(following, "chatter", "show")) and not having(following, "noun")


def _as_background(text: str, asked: str, label: Span, question: Spans) -> str:
    if not having(question, "diagnose"):
        raise _whether_to_limit(text, asked, label)
    return f"I took {quote(text, label)} as background, not as a filter."


def _whether_to_limit(text: str, asked: str, span: Span) -> NotAQueryError:
    words = text[span.start : span.end]
    return unclear(
        f"Should I limit that to {quote(text, span)}?",
        Choice(label=f"yes, only {words}", question=f"{asked}, {words}"),
        Choice(label="no, don't limit it", question=asked),
    )


def _check_is_wanted(text: str, asked: str, borrowed: Spans, asides: Spans) -> None:
    """ "X is no need to take" must not narrow the question to X."""
    for span in having(borrowed, "identifier", "trait"):
        at = asides.index(span)
        near = [
            other for other in asides[max(at - 4, 0) : at + 4] if not re.search(_PAUSE, _between(text, span, other))
        ]
        is_a_complaint = span.role == "identifier" and (span.value.is_address or span.value.via)
        if having(near, "not", "except", "excluded", "leave", "drop") and not is_a_complaint:
            words = text[span.start : span.end]
            raise unclear(
                f"What should I do with {quote(text, span)}?",
                Choice(label="leave it out", question=f"{asked} except {words}"),
                Choice(label="look at it alone", question=f"{asked} for {words}"),
                Choice(label="nothing: look at them all", question=asked),
            )


def _is_of_the_asker(text: str, time: Span, asides: Spans) -> bool:
    """ "Vendor call at 3" and "I have spare techs this afternoon" say nothing of when the network did anything."""
    clause = [span for span in asides if not re.search(_PAUSE, _between(text, time, span))]
    talk = [
        span
        for span in having(clause, "chatter")
        if span.value not in PERIODS and not span.words.startswith(_OF_TROUBLE)
    ]
    return (
        time.role == "time"
        and bool(talk or having(clause, "because"))
        and not having(clause, "event", "state", "diagnose", "ambiguous", "identifier")
    )


def _is_told(text: str, span: Span, clauses: Separated) -> bool:
    """It is in a story, or on a pasted line. "Owners with T4s today" is neither, and may be a condition."""
    clause = [other for other in clauses.asides if not re.search(_PAUSE, _between(text, span, other))]
    is_a_story = having(clause, *TALK, "is", "has", "you", "state", "ambiguous", "diagnose", "show", "action")
    is_a_story += [word for word in having(clause, "unknown") if word.value or word.words.endswith(("ed", "ing"))]
    return bool(is_a_story) or "\n" in text or not having(clause, "with", "that", "which", "who")


def _is_of_a_label(trait: Span) -> bool:
    return (column_of(trait.value) or "").startswith(LABEL)


def _between(text: str, first: Span, second: Span) -> str:
    return text[min(first.end, second.end) : max(first.start, second.start)]


def _is_needed(span: Span, question: Spans, findings: set[str], asked: str) -> bool:
    if span.role == "time":
        if "incident" in findings and _WAS_THERE.search(asked):
            return True
        asks_what_it_did = having(question, "count") and any(verb.words == "did" for verb in having(question, "has"))
        if asks_what_it_did and span.value.mode == "at" and having(question, "it", "those"):
            return True  # "X was rough on Friday. How many faults did it log?"
        asks_what_happened = findings & {"incidents", "why", "health"} and not having(question, "identifier", "now")
        return "compare" in findings or bool(asks_what_happened or _POINTS_AT_A_TIME.search(question))
    return not findings or "compare" in findings or ("recurrence" in findings and span.plural)


def _with_pronoun_named(question: Spans, asides: Spans) -> Spans:
    """ "We know about X. Top 5 nodes except that one"."""
    names = having(asides, "identifier")
    excluded = [
        span for before, span in pairwise(question) if before.role in ("except", "not", "drop") and span.role == "it"
    ]
    named = [names[0] if len(names) == 1 and span in excluded else span for span in question]
    labels = {column_of(trait.value): trait for trait in having(asides, "trait") if _is_of_a_label(trait)}
    return [labels.get(span.value, span) if span.role == "it" else span for span in named]  # "on that street"


def _with_its_request(question: Spans, asides: Spans) -> Spans | None:
    """ "They are asking about RequestId 7, pull its lines"."""
    named, pointers = having(asides, *FILTERS), having(question, "it")
    is_one_field = len(named) == 1 and named[0].role == "event" and (column_of(named[0].value) or "").startswith(FIELD)
    if not (is_one_field and pointers) or having(question, "identifier"):
        return None
    return [*without(question, "it"), named[0].but(role="for", value=None), named[0]]


def _identifiers(text: str, asked: str, clauses: Separated) -> Spans:
    question, named = clauses.question, having(clauses.question, "identifier")
    if named and not having(question, "except", "not"):
        return []
    if everywhere := having(question, "everywhere"):
        modems = [name for name in having(clauses.asides, "identifier") if MODEM in name.value.seen_as]
        if modems and everywhere[0].words in ("plant", "network"):
            raise _whether_to_limit(text, asked, modems[0])
        return []
    found = [
        span
        for span in having(clauses.asides, "identifier")
        if span.value.seen_as or span.value.called or len(span.words) >= _SHORTEST_NAME
        if all(span.value.seen_as != other.value.seen_as for other in named)
    ]
    found = [span for span in found if span.value.seen_as or span.value.is_address] or found
    asked_for = {noun.value for noun in having(question, "noun")}
    if having(question, "where"):  # "my map has X on Y. Where is it now?"
        found = [span for span in found if MODEM in span.value.seen_as] or found
    found = [span for span in found if asked_for.isdisjoint(span.value.seen_as)] or found  # "which node is it on?"
    for span in found:
        is_among_answers = any(
            noun.value in span.value.seen_as
            for noun in having(question, "noun")
            if noun.plural or having(question, "rank")
        )
        if is_among_answers and having(question, "rank", "event") and not having(question, "container"):
            raise unclear(
                f"What should I do with {quote(text, span)}?",
                Choice(label="leave it out", question=f"{asked} except {span.value.text}"),
                Choice(label="nothing: look at them all", question=asked),
            )
    return found
