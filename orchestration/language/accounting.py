"""Every word of a question must be accounted for. One that isn't may be a condition, so it is asked about."""

from orchestration.language.problems import (
    Choice,
    NotAQueryError,
    Problem,
    declined,
    instead_of,
    quote,
    reworded,
    unclear,
)
from orchestration.language.spans import Pattern, Span, Spans, having, role_at

# What is left of a time phrase, a comparison or a remark that the grammar could not complete.
_UNACCOUNTED = (
    *("unknown", "chatter", "action", "restrictor", "failing", "containing", "search", "leave", "because"),
    *("since", "before", "after", "until", "between", "ago", "half", "few", "onwards", "start_of", "oclock"),
    *("month", "meridiem", "unit", "clock", "point", "day_of_month", "compare", "or_more", "or_fewer", "worse_than"),
)
_TOPICS = ("identifier", "event", "logs", "lines", "everything", "ambiguous", "offender", "row")
_LIVE_STATE = Pattern("(is|has) now event|event (identifier|on|in|for)* now")


def check_accounted_for(text: str, question: Spans, tagged: Spans, *, in_thread: bool, has_zone: bool) -> Spans:
    question = [_settled(span, index, question) for index, span in enumerate(question)]
    strange = having(question, *_UNACCOUNTED)
    is_on_topic = having(question, *_TOPICS) or any(span.plural or not strange for span in having(question, "noun"))
    if having(question, "help") and not is_on_topic:
        raise declined("Here is what I can do.")
    if not question and not (has_zone and in_thread):
        raise declined(_small_talk(tagged))
    if strange and not is_on_topic and not (in_thread and len(strange) < 3):
        raise declined("That isn't something I can answer from the logs.")
    for span in having(question, "unsupported"):
        raise declined(f"I can count, list, rank and break down, but I can't work out {quote(text, span)}.")
    if strange:
        raise _not_understood(text, question, strange)
    for span in having(question, "ambiguous"):
        raise unclear(
            f"What should I count as {quote(text, span)}?", *(instead_of(text, span, words) for words in span.value)
        )
    for span in having(question, "now"):
        if having(question, "event", "rank") and (
            span.words != "now" or (_LIVE_STATE.search(question) and not in_thread)
        ):
            choices = (instead_of(text, span, words) for words in ("in the last hour", "in the last 24 hours"))
            raise unclear(f"I have logs, not live state. What period should {quote(text, span)} cover?", *choices)
    return question


def _settled(span: Span, index: int, question: Spans) -> Span:
    """Roles that depend on the rest of the question."""
    if span.role == "recently":
        is_ordering = having(question, "time", "number") or (span.words == "recent" and having(question, "latest"))
        return span.but(
            role="latest" if is_ordering and not having(question, "time") else "courtesy" if is_ordering else "time"
        )
    if span.role == "down":
        if having(question, "split", "narrow", "switch") or role_at(question, index + 1) in ("per", "by"):
            return span.but(role="split" if not having(question, "narrow", "switch") else "courtesy")
        return span.but(role="ambiguous", value=("sync losses", "T4 timeouts", "reboots"))
    if span.role == "identifier" and not (span.value.seen_as or span.value.is_address or span.value.called):
        is_placed = role_at(question, index - 1) in (
            "on",
            "for",
            "in",
            "from",
            "at",
            "of",
            "behind",
            "is",
            "has",
            "and",
            "or",
            "comma",
            "switch",
            "except",
            "",
        )
        is_name = (
            not span.words.isdigit() and (is_placed or len(span.words) > 7) and role_at(question, index + 1) != "noun"
        )
        return span if is_name else span.but(role="unknown")
    return span


def _small_talk(tagged: Spans) -> str:
    if having(tagged, "help") or not tagged:
        return "Here is what I can do."
    if having(tagged, "unknown", "chatter", "action"):
        return "That isn't something I can answer from the logs."
    return "You're welcome." if having(tagged, "thanks") else "Ask me about your modem logs."


def _not_understood(text: str, question: Spans, strange: Spans) -> NotAQueryError:
    first, last = strange[0], strange[-1]
    stretch = question[question.index(first) : question.index(last) + 1]
    if having(stretch, *_TOPICS, "time", "noun", "count", "rank", "which", "comma"):
        words = " or ".join(quote(text, span) for span in strange[:3])
        return unclear(f"I don't understand {words} here, and I would rather ask than leave it out. Can you reword it?")
    choices = [
        Choice(label=f"answer without {quote(text, first, last)}", question=reworded(text, first.start, last.end, ""))
    ]
    if not having(question, "event") and '"' not in (words := text[first.start : last.end]):
        choices.append(
            Choice(
                label=f"search the lines for {quote(text, first, last)}",
                question=reworded(text, first.start, last.end, f'"{words}"'),
            )
        )
    message = f"I don't understand {quote(text, first, last)} here, and I would rather ask than leave it out. Reword it, or choose:"
    return NotAQueryError(
        Problem(status="clarify", message=message, choices=choices, unknown_words=(first.start, last.end))
    )
