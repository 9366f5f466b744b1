"""An Answer as a Slack message.

The blocks are rich text and plain text, in which Slack interprets nothing: log text can't ping, link or format.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from bot.views.text import as_text, parts_of, unmarked
from orchestration.answer import Answer

Json = dict[str, Any]

_LONGEST_SENTENCE = 1500
_BLOCKS_BUDGET = 11_000  # Slack refuses blocks of about 13,200 characters in all
_LONGEST_TEXT = 3900


def as_slack_message(answer: Answer) -> Json:
    def fits(shorter: Answer) -> bool:
        return len(json.dumps(_blocks(shorter))) <= _BLOCKS_BUDGET

    fitted = _with_rows_that_fit(answer, fits)
    headline = parts_of(answer).headline
    if not fits(fitted) or not unmarked(headline):
        return as_plain_slack_message(answer)
    return {"text": _cut(_escaped(headline)), "blocks": _blocks(fitted)}


def as_plain_slack_message(answer: Answer) -> Json:
    """The whole reply as text in which Slack formats and links nothing, for when blocks can't be sent."""
    fitted = _with_rows_that_fit(answer, lambda shorter: len(_escaped(as_text(shorter))) <= _LONGEST_TEXT)
    return {"text": _cut(_escaped(as_text(fitted))) or "…", "mrkdwn": False, "parse": "none"}


def _with_rows_that_fit(answer: Answer, fits: Callable[[Answer], bool]) -> Answer:
    """Rows go first, so that the notes and the small print below them stay."""
    while answer.rows_shown and not fits(answer):
        shown = answer.rows_shown * 7 // 8
        cut = f"Showing {shown} of {answer.total:,} rows; more don't fit in a message."
        answer = answer.model_copy(update={"rows_shown": shown, "truncation": cut})
    return answer


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cut(escaped: str) -> str:
    if len(escaped) <= _LONGEST_TEXT:
        return escaped
    return re.sub(r"&\w*$", "", escaped[:_LONGEST_TEXT]) + " … (cut short)"


def _blocks(answer: Answer) -> list[Json]:
    parts = parts_of(answer)
    body = [_section(parts.headline, bold=answer.status == "answered")]
    # Slack refuses the whole message for one empty element.
    if table := "\n".join(parts.table):
        body.append({"type": "rich_text_preformatted", "elements": [{"type": "text", "text": table}]})
    if unmarked(remarks := "\n".join(parts.remarks)):
        body.append(_section(remarks, bold=False))
    context = [
        {"type": "plain_text", "text": line[:_LONGEST_SENTENCE], "emoji": False}
        for line in map(unmarked, parts.small_print)
        if line
    ]
    return [{"type": "rich_text", "elements": body}, *([{"type": "context", "elements": context}] if context else [])]


def _section(sentence: str, *, bold: bool) -> Json:
    elements = [
        {"type": "text", "text": piece, "style": {"bold": bold, "code": bool(index % 2)}}
        for index, piece in enumerate(sentence.split("`"))
        if piece
    ]
    return {"type": "rich_text_section", "elements": elements}
