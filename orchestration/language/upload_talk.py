"""What a message in an upload's thread says about which logs to use."""

import re
from enum import Enum, auto
from typing import NamedTuple

from orchestration.language.tokens import tidy

ADD_TO_FLEET, ASK_THE_FLEET, BACK_TO_UPLOAD = "add this to the fleet", "ask the fleet", "back to the upload"

_FILE = r"(?:the|this|that|these|those|my|both) (?:uploaded |pasted )?(?:upload|file|paste|attachment)s?"
_FLEET = r"(?:the |our )?(?:whole |entire |main )?fleet(?:'s)?(?: logs?| data(?:set)?| store)?"
_OPENING = r"(?:(?:please|pls|ok|okay|now|yes|thanks|can you|could you|go ahead and|let's)[, ]+)*"
_CLOSING = r"(?:[, ]+(?:please|pls|thanks|now|too|as well|instead|again|from now on))*[ .!?]*"

_STORING = r"(?:add|merge|import|load|save|put|copy|ingest|include)"
_ADD = re.compile(
    rf"{_OPENING}{_STORING}(?: (?:it|them|(?:this|these|that|the)(?: logs?| lines| data)?|{_FILE}))? "
    rf"(?:to|into|in|with) {_FLEET}{_CLOSING}",
    re.I,
)
_TURN = rf"{_OPENING}(?:ask|use|query|(?:go |switch )?back to|switch to|return to)"
_TURN_TO_FLEET = re.compile(rf"{_TURN} {_FLEET}(?:{_CLOSING}$|[:, ]+)", re.I)
_TURN_TO_UPLOAD = re.compile(rf"{_TURN} (?:{_FILE}|upload)(?:{_CLOSING}$|[:, ]+)", re.I)
_DESCRIBE = re.compile(
    rf"{_OPENING}(?:what(?:'s| is) in|what do you (?:see in|make of)|summari[sz]e|describe|analy[sz]e|look at) "
    rf"(?:it|here|(?:this|these|the)(?: logs?)?|{_FILE}){_CLOSING}",
    re.I,
)
_NAMES_FLEET = re.compile(r"\bfleet", re.I)
_NAMES_UPLOAD = re.compile(rf"(?: ?\b(?:in|from|for|across|within|of) {_FILE}\b)", re.I)
_MAY_MEAN_BOTH = re.compile(rf"\b(?:compar\w*|vs|versus|against|than the|rest of|{_STORING}|{_FILE})\b", re.I)
_FLAG = re.compile(r"(?:--|[\u2013\u2014])(?:modem[ =](?P<modem>[\w:.-]*\w)|date-order[ =](?P<order>day|month)-first)")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|`[^`]*`')


class Wish(Enum):
    ADD = auto()
    DESCRIBE = auto()
    FLEET = auto()
    UPLOAD = auto()
    UNCLEAR = auto()


class UploadTalk(NamedTuple):
    wish: Wish | None
    question: str  # what is left to ask, if anything
    starts_afresh: bool = False


def read_upload_talk(message: str) -> UploadTalk:
    """Adding to the fleet can't be undone, so it takes a message that says that and nothing else."""
    text = tidy(message).strip()
    if _ADD.fullmatch(text):
        return UploadTalk(Wish.ADD, "")
    if _DESCRIBE.fullmatch(text):
        return UploadTalk(Wish.DESCRIBE, "")
    for wish, pattern in ((Wish.FLEET, _TURN_TO_FLEET), (Wish.UPLOAD, _TURN_TO_UPLOAD)):
        if turn := pattern.match(text):
            return UploadTalk(wish, text[turn.end() :], starts_afresh=True)
    unquoted = _QUOTED.sub(lambda quote: '"' * len(quote[0]), text)
    if _NAMES_FLEET.search(unquoted):
        return UploadTalk(Wish.UNCLEAR, "") if _MAY_MEAN_BOTH.search(unquoted) else UploadTalk(Wish.FLEET, message)
    if named := _NAMES_UPLOAD.search(unquoted):
        return UploadTalk(Wish.UPLOAD, text[: named.start()] + text[named.end() :])
    return UploadTalk(None, message)


def read_flags(message: str) -> tuple[dict[str, str], str]:
    """The `ingest` flags in the message that came with an upload, and the rest of its words."""
    flags: dict[str, str] = {}
    for flag in _FLAG.finditer(message):
        flags |= {"modem": flag["modem"]} if flag["modem"] else {"date_order": f"{flag['order']}-first"}
    return flags, _FLAG.sub("", message).strip()
