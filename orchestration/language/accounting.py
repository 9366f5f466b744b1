"""Every word of a question must be accounted for. One that isn't may be a condition, so it is asked about."""

import re

from config.knowledge import MODEM
from orchestration.language.grammar.diagnoses import SYMPTOMS
from orchestration.language.grammar.references import THE_INCIDENT
from orchestration.language.nearby import column_like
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
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Span, Spans, Stretch, having, role_at, without
from tools.query.keys import READING
from tools.query.model import column_of
from tools.store.dataset import Dataset

# Unknown words, and what is left of a time phrase or a comparison that the grammar could not complete.
_UNACCOUNTED: tuple[Role, ...] = (
    *(
        "unknown",
        "chatter",
        "action",
        "restrictor",
        "if",
        "failing",
        "containing",
        "search",
        "leave",
        "because",
        "affix",
    ),
    *("since", "before", "after", "until", "between", "ago", "half", "few", "quarter", "onwards", "start_of", "oclock"),
    *("month", "meridiem", "unit", "clock", "point", "duration", "day_of_month", "regex", "value", "went_offline"),
    *("compare", "than", "or_more", "or_fewer", "worse_than"),
)
_TOPICS: tuple[Role, ...] = (
    *("identifier", "event", "trait", "logs", "lines", "everything", "ambiguous", "offender", "row", "definition"),
)
_BEFORE_A_NAME: tuple[Role, ...] = (
    *("on", "for", "in", "from", "at", "of", "behind", "is", "has", "and", "or", "comma", "switch", "except", ""),
)
_LIVE_STATE = Pattern("(is|has) now event|is event (identifier|on|in|for)* now")
# "and how did yesterday look?" asks the last question again, where "how is X doing?" is a new one.
_SAME_AGAIN = Pattern("(?<= and) diagnose|diagnose (?= (is|has) time)")
_NOTHING_ELSE = Pattern("noun (that|which|who)? (with|has) only event")
_HELP = (
    "I answer questions about your modem logs, by any field or label: show, count, list, rank, break down or average. "
    "I also find incidents, check one modem, compare periods and explain events. Reply to refine an answer."
)


def accounted_for(text: str, question: Spans, tagged: Spans, data: Dataset, *, in_thread: bool) -> Spans:
    question = _without_unseen(question)
    if in_thread and (found := _SAME_AGAIN.search(question)) and question[found[0]].words == "how":
        question = [span.but(role="switch", value=None) if span.role == "diagnose" else span for span in question]
    if findings := Stretch(question).values("diagnose"):
        question = [span for span in question if not _is_part_of(findings, span)]
    question = [_settled(index, question, in_thread) for index in range(len(question))]
    strange = having(question, *_UNACCOUNTED)
    is_on_topic = (
        bool(findings & {"incident", "card"})
        or having(question, "mttr", "levels")
        or having(question, *_TOPICS)
        or (having(question, "noun") and (not strange or having(question, "which", "count", "rank", "by", "time")))
    )
    if not (question or (in_thread and having(tagged, "zone", "offset"))) or (
        having(question, "help") and not (is_on_topic or findings)
    ):
        raise _small_talk(text, tagged)
    if strange and not is_on_topic and not (in_thread and len(strange) < 3):
        raise _off_topic(text, strange).at(*strange)
    for span in having(question, "unsupported"):
        raise declined(f"I can work out counts, sums, percentages, means and medians, but not {quote(text, span)}.")
    if strange:
        raise _not_understood(text, question, strange, data).at(*strange)
    _ask_about_vague_words(text, question, in_thread)
    return question


def as_one_customer(question: Spans) -> Spans:
    """After an answer about one modem, "they" is its customer."""
    return [s.but(role="it", value=MODEM) if s.role == "those" and "person" in s.uses else s for s in question]


def _without_unseen(question: Spans) -> Spans:
    """An account that no inventory has does no harm beside the modem's own address."""
    for span in having(question, "unseen"):
        if not any(name.value.is_address for name in having(question, "identifier")):
            raise NotAQueryError(span.value)
    return without(question, "unseen")


def _ask_about_vague_words(text: str, question: Spans, in_thread: bool) -> None:
    for span in having(question, "ambiguous"):
        raise unclear(f"What should I count as {quote(text, span)}?", *(instead_of(text, span, w) for w in span.value))
    for span in having(question, "now"):
        is_live = span.words != "now" or (_LIVE_STATE.search(question) and not in_thread)
        is_of_events = having(question, "event") or "worst" in Stretch(question).values("rank")
        if is_live and is_of_events and not having(question, "time") and not _names_a_reading(question):
            choices = (instead_of(text, span, words) for words in ("in the last hour", "in the last 24 hours"))
            raise unclear(f"Events happen over a period. What period should {quote(text, span)} cover?", *choices)
    if _NOTHING_ELSE.search(question):
        raise unclear("I can't look for “this and nothing else”. Name what to rule out, as in “T3s but never a T4”.")


def _names_a_reading(question: Spans) -> bool:
    columns = (
        span.value if span.role == "noun" else column_of(span.value) for span in having(question, "noun", "trait")
    )
    return any((column or "").startswith(READING) for column in columns)


def _is_part_of(findings: set[str], span: Span) -> bool:
    """Words that only say again what is asked: "why is it *down*?", "*more* T3s than usual"."""
    if "compare" in findings and span.words == "more":
        return True
    if span.role == "unsupported":
        return span.value == "future" and bool(findings & {"trend", "prediction"})
    is_symptom = span.role in ("down", "failing", "ambiguous", "drop", "out") and "compare" not in findings
    is_symptom |= span.role == "state" and not findings & {"in_common", "incident", "compare"}
    return is_symptom or span.role == "now" or (span.role == "unknown" and span.value in SYMPTOMS)


def _settled(index: int, question: Spans, in_thread: bool) -> Span:
    """Gives their final role to words that depend on the rest of the question."""
    span = question[index]
    match span.role:
        case "state":
            return span.but(role="trait")
        case "began" | "ended" if not having(question, "when", "diagnose", "lasting"):
            return span.but(role="unknown")
        case "began" | "ended" if having(question, "event") and not having(question, "diagnose", "lasting"):
            return span.but(role="earliest" if span.role == "began" else "latest")  # "when did the T3s start?"
        case "recently":
            role: Role = (
                "courtesy"
                if having(question, "time")
                else "latest"
                if role_at(question, index - 1) == "number"
                else "time"
            )
            return span.but(role=role)
        case "chatter" if span.value == "incident" and role_at(question, index - 1) == "the":
            return span.but(role="row", value=THE_INCIDENT)
        case "versus" if (
            in_thread
            and span.words.startswith(("how", "vs", "versus"))
            and not having(question[:index], *_TOPICS, "noun", "state", "diagnose")
        ):
            return span.but(role="switch")  # "how does that compare with NRTH02A01?"
        case "versus":
            is_between_names = any(
                len(having(question, role)) > 1 for role in ("identifier", "event", "trait", "state", "noun")
            )
            if having(question, "diagnose") and (not is_between_names or "compare" in span.words):
                return span.but(role="courtesy")  # "compare T3s today vs yesterday"
            is_possible = is_between_names and len(having(question, "time")) < 2
            return span.but(role="per", value="versus") if is_possible else span.but(role="unknown")
        case "later":
            return span.but(role="courtesy")
        case "in_logs":
            return span.but(role="courtesy" if having(question, "noun", "event", "count") else "logs")
        case "down" if having(question, "split", "narrow", "switch") or role_at(question, index + 1) in ("per", "by"):
            return span.but(role="courtesy")
        case "down":
            return span.but(role="ambiguous", value=("sync losses", "T4 timeouts", "reboots"))
        case "identifier" if not (span.value.seen_as or span.value.is_address or span.value.called):
            stands_as_name = role_at(question, index - 1) in _BEFORE_A_NAME or len(span.words) > 7
            is_name = stands_as_name and bool(re.search("[a-z]", span.words)) and role_at(question, index + 1) != "noun"
            return span if is_name else span.but(role="unknown")
    return span


def _off_topic(text: str, strange: Spans) -> NotAQueryError:
    words = " or ".join(quote(text, span) for span in strange[:3])
    error = declined(f"I don't understand {words}. I answer questions about modems, nodes and their logs.")
    error.problem.is_off_topic = True
    return error


def _small_talk(text: str, tagged: Spans) -> NotAQueryError:
    if (strange := having(tagged, "unknown", "chatter", "action")) and not having(tagged, "help", "thanks"):
        return _off_topic(text, strange)
    if having(tagged, "thanks") and not having(tagged, "help"):
        return NotAQueryError(Problem(status="declined", message="You're welcome."))
    error = declined(_HELP)
    error.problem.is_off_topic = not having(tagged, "help", "greeting")
    return error


def _not_understood(text: str, question: Spans, strange: Spans, data: Dataset) -> NotAQueryError:
    first, last = strange[0], strange[-1]
    stretch = question[question.index(first) : question.index(last) + 1]
    if having(stretch, *_TOPICS, "time", "noun", "count", "rank", "which", "comma"):
        words = " or ".join(quote(text, span) for span in strange[:3])
        return unclear(f"I don't understand {words} here, and I would rather ask than leave it out. Can you reword it?")
    words, typed = quote(text, first, last), text[first.start : last.end]
    choices = [Choice(label=f"answer without {words}", question=reworded(text, first.start, last.end, ""))]
    if '"' not in typed and len(typed) > 2 and data.has_text(typed):
        choices.append(
            Choice(label=f"search the lines for {words}", question=reworded(text, first.start, last.end, f'"{typed}"'))
        )
    if first is last and (column := column_like(first.words, data.catalogue)):
        end = first.start + len(re.split(r"[\s!=]", typed)[0])
        choices.insert(
            0, Choice(label=f"I meant {column.name}", question=reworded(text, first.start, end, column.name))
        )
    message = f"I don't understand {words} here, and I would rather ask than leave it out. Reword it, or choose:"
    if first is last and first.value == "field":
        message = f"No line has a field by the name in {words}. “What fields are there?” lists them. Or choose:"
    return unclear(message, *choices)
