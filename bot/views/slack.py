"""An Answer as a Slack message.

The blocks are rich text and plain text, in which Slack interprets nothing: log text can't ping, link or format.
"""

import json
from typing import Any

from bot.views.text import as_text, parts_of, unmarked
from orchestration.answer import Answer

Json = dict[str, Any]

_LONGEST_SENTENCE = 1500
_BLOCKS_BUDGET = 11_000  # Slack refuses blocks of about 13,200 characters in all
_LONGEST_TEXT = 3900


def as_slack_message(answer: Answer) -> Json:
    blocks = _blocks(answer)
    while len(json.dumps(blocks)) > _BLOCKS_BUDGET and answer.rows_shown:
        shown = answer.rows_shown * 3 // 4
        notes = [note for note in answer.notes if not note.startswith("Showing the")]
        answer = answer.model_copy(
            update={"rows_shown": shown, "notes": [f"Showing the first {shown} rows of {answer.total:,}.", *notes]}
        )
        blocks = _blocks(answer)
    if len(json.dumps(blocks)) > _BLOCKS_BUDGET:
        return {"text": as_slack_text(answer), "mrkdwn": False}
    return {"text": _escaped(parts_of(answer).headline), "blocks": blocks}


def as_slack_text(answer: Answer) -> str:
    """The whole reply, for when blocks can't be sent."""
    return _escaped(as_text(answer))


def _escaped(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return escaped if len(escaped) <= _LONGEST_TEXT else escaped[:_LONGEST_TEXT].rpartition(" ")[0] + " … (cut short)"


def _blocks(answer: Answer) -> list[Json]:
    parts = parts_of(answer)
    body = [_section(parts.headline, bold=answer.status == "answered")]
    if parts.table:
        body.append({"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "\n".join(parts.table)}]})
    if parts.remarks:
        body.append(_section("\n".join(parts.remarks), bold=False))
    context = [
        {"type": "plain_text", "text": unmarked(line)[:_LONGEST_SENTENCE], "emoji": False} for line in parts.small_print
    ]
    return [{"type": "rich_text", "elements": body}, *([{"type": "context", "elements": context}] if context else [])]


def _section(sentence: str, *, bold: bool) -> Json:
    elements = [
        {"type": "text", "text": piece, "style": {"bold": bold, "code": bool(index % 2)}}
        for index, piece in enumerate(sentence.split("`"))
        if piece
    ]
    return {"type": "rich_text_section", "elements": elements}
