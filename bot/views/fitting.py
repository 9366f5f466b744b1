"""Shortens an Answer until it makes a message that is quick to read and that Slack accepts, and says what went."""

from collections.abc import Callable

from orchestration.answer import Answer, Section
from tools.query import TIME_BUCKETS, View

_ROWS_AT_A_GLANCE = 15
_ROWS_BESIDE_A_FILE = 5


def summarised(answer: Answer) -> Answer:
    """A long table gives way to its first rows, unless the asker said how many they wanted."""
    query = answer.interpretation
    if not answer.rows_shown or len(answer.rows) <= (_ROWS_BESIDE_A_FILE if answer.export else _ROWS_AT_A_GLANCE):
        return answer
    if query and answer.chart and query.view is View.BREAKDOWN and query.subject in TIME_BUCKETS:
        rows = sorted(answer.rows, key=lambda row: -int(row["count"] or 0))
        return _with_rows(answer.model_copy(update={"rows": rows}), _ROWS_BESIDE_A_FILE, "the highest ")
    if answer.export:
        return _with_rows(answer, min(answer.rows_shown, _ROWS_BESIDE_A_FILE))
    return answer if query and query.limit else _with_rows(answer, min(answer.rows_shown, _ROWS_AT_A_GLANCE))


def fitted(answer: Answer, fits: Callable[[Answer], bool]) -> Answer:
    """Rows go first and then the last lines of sections, so that the notes and the small print below them stay."""
    while answer.rows_shown and not fits(answer):
        answer = _with_rows(answer, answer.rows_shown * 7 // 8)
    whole = answer
    kept = lines = sum(1 + len(section.lines) for section in whole.sections)
    while kept and not fits(answer):
        kept = kept * 7 // 8
        note = f"The last {lines - kept:,} of these {lines:,} lines don't fit in a message. Ask about less at once."
        answer = whole.model_copy(update={"sections": _first(whole.sections, kept), "notes": [note, *whole.notes]})
    return answer


def _with_rows(answer: Answer, shown: int, which: str = "") -> Answer:
    query = answer.interpretation
    asked_for = len(answer.rows) if query and query.view is View.RANK else max(answer.total, len(answer.rows))
    if query and query.view is View.LINES:
        which = "the latest " if query.order == "descending" else "the earliest "
    truncation = f"Showing {which}{shown} of {asked_for:,} rows."
    return answer.model_copy(update={"rows_shown": shown, "truncation": truncation})


def _first(sections: list[Section], lines: int) -> list[Section]:
    kept = []
    for section in sections:
        if lines > 0:
            kept.append(Section(title=section.title, lines=section.lines[: lines - 1]))
        lines -= 1 + len(section.lines)
    return kept
