"""Words that are neither vocabulary nor names, but that the logs themselves have: a request's id, a constant."""

import re

from orchestration.language.grammar.order import COMPLETION
from orchestration.language.problems import quote, unclear
from orchestration.language.spans import Match, Rules, Spans, having
from tools.query.model import Is, Matches, Predicate
from tools.store.dataset import Dataset

_FROM_CODE = re.compile(r"[A-Za-z]\w*(?:[a-z][A-Z]|_[A-Za-z]|[a-z]\.[A-Za-z]{2})[\w.]*")


class _Tracer:
    def __init__(self, text: str, data: Dataset) -> None:
        self.text, self.data = text, data
        self.remarks: list[str] = []

    def as_text(self, spans: Spans) -> Spans | None:
        """Only if some line has it, so that a zero is never that of a misread word."""
        typed = self.text[spans[0].start : spans[-1].end]
        if not self.data.has_text(typed):
            return None
        self.remarks.append(f"I searched the lines for {quote(self.text, spans[0], spans[-1])}.")
        return Match(spans).become("event", Matches(typed))


_rules: Rules[_Tracer] = Rules()


@_rules.on("identifier")
def _a_fields_value(match: Match, tracer: _Tracer) -> Spans | None:
    identifier = match[0].value
    if identifier.seen_as or identifier.is_address or identifier.called or len(identifier.text) < 5:
        return None
    found = tracer.data.fields_with_value(identifier.text)
    if not found:
        return tracer.as_text(match) if _FROM_CODE.fullmatch(identifier.text) else None
    traced: Predicate = Matches(identifier.text) if len(found) > 1 else next(Is(k, (v,)) for k, v in found.items())
    return [match[0].but(role="event", value=traced)]


@_rules.on("unknown")
def _a_name_from_code(match: Match, tracer: _Tracer) -> Spans | None:
    is_code = match[0].value == "field" or _FROM_CODE.fullmatch(tracer.text[match[0].start : match[0].end])
    return tracer.as_text(match) if is_code else None


@_rules.on("event")
def _completion(match: Match, tracer: _Tracer) -> None:
    if match[0].value is COMPLETION and not tracer.data.has_text(COMPLETION.text):
        raise unclear(
            "No line says that anything completed. Quote the text that ends a request, as in "
            "requests with “received” but no “callback”."
        )


@_rules.on("(?<= count|show|the|of|with) not? unknown [^ stop comma time identifier]{0,3}? (lines|logs)")
def _lines_by_their_words(match: Match, tracer: _Tracer) -> Spans | None:
    """In "Flow request received lines" some of the text's words are vocabulary too."""
    first, lines = match[0], match[-1]
    words = first.but(end=len(tracer.text[: lines.start].rstrip()))
    is_mixed = len(match) > 2 or words.end > first.end
    found = tracer.as_text([words]) if is_mixed and tracer.text[first.start].isupper() else None
    return found and [*found, lines]


@_rules.on(
    "(?<! unknown) unknown{1,4} (?= lines|logs)", "(?<= lines with|logs with|lines around|logs around) unknown{1,4}"
)
def _a_sort_of_line(match: Match, tracer: _Tracer) -> Spans | None:
    """ "DSA lines". A short word is part of too many others."""
    typed = tracer.text[match[0].start : match[-1].end]
    is_telling = (len(typed) > 4 or typed.isupper()) and not any(span.value for span in having(match, "unknown"))
    return tracer.as_text(match) if is_telling else None


def with_unknowns_traced(text: str, spans: Spans, data: Dataset) -> tuple[Spans, list[str]]:
    tracer = _Tracer(text, data)
    return _rules.apply(spans, tracer), tracer.remarks
