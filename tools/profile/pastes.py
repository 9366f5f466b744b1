"""Telling a pasted log from a question."""

import re

from tools.ingest.formats.paste import is_a_paste
from tools.ingest.pasted_polls import looks_like_poll

_CLOCK = re.compile(r"(?:(?<![\w:])|(?<=\dT))\d{1,2}:\d\d:\d\d(?!:\w)|Time Not Established", re.I)
_TAG = re.compile(r"CM-MAC ?=|CABLEMODEM ?\[|CMTS ?\[|^<\d{1,3}>\S| std(?:out|err) [FP] ", re.I)
_LEVEL = re.compile(r"\b(?:emergency|alert|critical|error|warning|notice|information|debug) ?\(\d\)", re.I)
_OPENS_WITH_A_DATE = re.compile(
    r"[\W\d]{0,8}?(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|(?:[a-z]{3},? )?[a-z]{3} +\d{1,2}\b"
    r"|\d\d:\d\d:\d\d(?!:\w)|time not)",
    re.I,
)
_OPENS_A_DOCUMENT = re.compile(r"""<\?xml|<!doctype html|<html|<table|[\[{\s]{1,40}"\w""", re.I)
_CHARACTERS_READ = 20_000
_LONGEST_REMARK = 80


def looks_like_log(text: str) -> bool:
    """A question that quotes one log line is still a question."""
    text = text[:_CHARACTERS_READ].replace("```", "\n").strip()
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if (_OPENS_A_DOCUMENT.match(text) and _CLOCK.search(text)) or (len(_CLOCK.findall(text)) > 1 and is_a_paste(text)):
        return True
    if looks_like_poll(text):
        return True
    logged = [line for line in lines if _is_logged(line)]
    if len(logged) == len(lines) == 1:
        return bool(_TAG.search(text) or _LEVEL.search(text)) and not text.endswith("?")
    if sum(len(line) > _LONGEST_REMARK and bool(_CLOCK.search(line)) for line in lines) >= max(3, len(lines) / 2):
        return True  # an export, whose rows may open with anything
    # A modem's page may put each cell of its table on a line of its own.
    return len(logged) >= 2 and len(logged) >= len(lines) / 6


def _is_logged(line: str) -> bool:
    opens_like_one = _OPENS_WITH_A_DATE.match(line) or line.startswith(("<", "{"))
    if line.endswith("?"):
        return False
    return bool((opens_like_one and (_CLOCK.search(line) or _TAG.search(line))) or _LEVEL.match(line))
