"""An Answer as plain text, and as the command line's JSON."""

import json
from typing import NamedTuple

from bot.views.table import printable, table_lines
from orchestration.answer import Answer


class Parts(NamedTuple):
    """A reply from top to bottom. Every view shows the same parts."""

    headline: str
    table: list[str]
    remarks: list[str]
    small_print: list[str]


def parts_of(answer: Answer) -> Parts:
    remarks = [answer.truncation] * bool(answer.truncation)
    remarks += [answer.insight] * bool(answer.insight)
    remarks += [line for section in answer.sections for line in ("", section.title, *section.lines)]
    remarks += [f"{number}. {choice}" for number, choice in enumerate(answer.choices, 1)]
    if answer.choices:
        remarks.append("Reply with a number, or ask again in other words.")
    if answer.examples:
        remarks += ["You can ask, for example:", *(f"• {example}" for example in answer.examples)]
    small_print = [answer.reading and f"Read as: {answer.reading}", answer.freshness, answer.planner_note]
    return Parts(
        printable(answer.headline),
        table_lines(answer),
        [printable(remark) for remark in remarks + answer.notes],
        [printable(line) for line in small_print if line],
    )


def unmarked(sentence: str) -> str:
    return sentence.replace("`", "")


def as_text(answer: Answer) -> str:
    parts = parts_of(answer)
    table = ["", *parts.table, ""] if parts.table else []
    return "\n".join([unmarked(parts.headline), *table, *map(unmarked, parts.remarks + parts.small_print)])


def as_json(answer: Answer) -> str:
    fields = {
        "status",
        "value",
        "rows",
        "total",
        "choices",
        "incidents",
        "interpretation",
        "planner",
        "model_calls",
        "elapsed_ms",
        "run_id",
    }
    return json.dumps(
        {"status": answer.status, "text": as_text(answer)} | answer.model_dump(mode="json", include=fields)
    )
