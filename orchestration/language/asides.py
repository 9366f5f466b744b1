"""What the chatter around a question lends to it."""

from orchestration.language.clauses import Clauses
from orchestration.language.memory import Memory
from orchestration.language.problems import Choice, quote, unclear
from orchestration.language.spans import Span, Spans, having


def borrow_from_asides(text: str, clauses: Clauses, memory: Memory | None) -> tuple[Spans, list[str]]:
    """The question with what it needs from the chatter, and remarks on what was passed over.

    "Care gave me 10.1.2.3, which modem is that?" needs the address. "It has been down since Monday, show the logs for
    X" does not need the day. Where it could go either way, the asker decides.
    """
    question = clauses.question
    aside = [span for clause in clauses.asides for span in clause]
    if not question:
        return question, []
    borrowed = _identifiers(text, question, aside)
    is_specific = bool(borrowed or having(question, "identifier", "row") or (memory and not having(question, "noun")))
    has_events = bool(having(question, "event", "logs", "lines", "everything", "rank"))
    is_about_wiring = is_specific and not has_events and bool(having(question, "noun", "where"))
    remarks = []
    for span in having(aside, "time", "event"):
        if having(question, span.role) or is_about_wiring or (span.role == "time" and having(question, "all_time")):
            continue
        if (span.role == "time" and having(question, "then")) or (span.role == "event" and not has_events and not memory):
            borrowed.append(span)
        elif is_specific or (span.role == "event" and (memory or having(question, "logs", "lines"))):
            remarks.append(f"I took {quote(text, span)} as background, not as a filter.")
        else:
            asked, words = _text_of(text, question), text[span.start : span.end]
            raise unclear(
                f"Should I limit that to {quote(text, span)}?",
                Choice(label=f"yes, only {words}", question=f"{asked}, {words}"),
                Choice(label="no, don't limit it", question=asked),
            )
    if borrowed and not having(borrowed, "time"):
        question = [span for span in question if span.role != "those" or memory]
    return question + [
        part for span in borrowed for part in (span.but(role="for", value=None, words="for"), span)
    ], remarks


def _identifiers(text: str, question: Spans, aside: Spans) -> Spans:
    found = [
        span
        for span in having(aside, "identifier")
        if span.value.seen_as or span.value.is_address or span.value.called or len(span.words) > 6
    ]
    named = having(question, "identifier")
    if not found or (named and not having(question, "except", "not")) or having(question, "everywhere"):
        return []
    found = [span for span in found if all(span.value.seen_as != other.value.seen_as for other in named)]
    for span in found:
        is_what_is_asked = any(noun.value in span.value.seen_as for noun in having(question, "noun"))
        if is_what_is_asked and having(question, "rank", "event") and not having(question, "container"):
            asked = _text_of(text, question)
            raise unclear(
                f"What should I do with {quote(text, span)}?",
                Choice(label="leave it out", question=f"{asked} except {span.value.text}"),
                Choice(label="nothing: look at them all", question=asked),
            )
    return found


def _text_of(text: str, spans: list[Span]) -> str:
    return text[spans[0].start : spans[-1].end]
