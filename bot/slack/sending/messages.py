"""A parcel as the arguments of a message."""

import html
import logging
from typing import Any

from bot.slack.sending.outbox import Parcel
from bot.views.slack import as_plain_slack_message, as_slack_message

Json = dict[str, Any]

_LONGEST_PREFACE = 200

log = logging.getLogger(__name__)


def message_for(parcel: Parcel) -> Json:
    post = parcel.post
    if post.answer is None:
        return _plain(post.text)
    try:
        message = (
            as_plain_slack_message(post.answer) if parcel.is_plain else as_slack_message(post.answer, post.buttons)
        )
    except Exception:  # a reply that can never be built would hold up its thread for good
        log.exception("Couldn't render %s", parcel.key)
        return _plain("I have the answer, but an internal error kept me from showing it. It is in my log.")
    preface = post.preface if len(post.preface) <= _LONGEST_PREFACE else post.preface[:_LONGEST_PREFACE] + "…"
    if "blocks" not in message:
        return message | _plain(f"{preface}\n{html.unescape(message['text'])}") if preface else message
    if preface:
        message["blocks"].insert(0, {"type": "context", "elements": [plain_text(preface)]})
    for number, block in enumerate(message["blocks"]):
        if block["type"] == "actions" or "accessory" in block:
            block["block_id"] = f"{parcel.key[:240]} {number}"  # a click brings it back, and so names its answer
    return message


def plain_text(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _plain(text: str) -> Json:
    return {"text": html.escape(text, quote=False), "mrkdwn": False, "parse": "none"}
