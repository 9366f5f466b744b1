"""Telling a last line that was cut short from one that only lacks its newline."""

import re
from collections.abc import Collection

LINES_COMPARED = 200  # a last line is judged against this many before it

_CHARACTERS_COMPARED = 2000
_HALF_A_TAG = re.compile(r";(?:C|CM|CMT|CMTS|CM(?:TS)?-(?:[A-Z]{0,3}|MAC=(?:\w{0,11}|\w\w:[\w:]{0,13})|\w+=\d?\.?))$")
_OPEN_OBJECT = re.compile(r"(?:\S+ std(?:out|err) F )?\{")
_VALUE = re.compile(r"[a-f]{0,12}\d[0-9a-f]*|\b[a-f]{2}\b")


def abridged(line: str) -> str:
    """As much of a line as is needed to judge another by it."""
    return line if len(line) <= _CHARACTERS_COMPARED else line[: _CHARACTERS_COMPARED - 2] + line[-2:]


def _outline(line: str) -> str:
    return _VALUE.sub("0", abridged(line).strip().lower())


def is_cut_off(last: str, earlier: Collection[str]) -> bool:
    """It is if it leaves something open, or if, numbers aside, it is only the start of a line seen before."""
    last = last.strip()
    if _HALF_A_TAG.search(last) or (_OPEN_OBJECT.match(last) and not last.endswith("}")):
        return True
    outline, outlines = _outline(last), {_outline(line) for line in earlier}
    if outline in outlines:
        return False
    stem = re.sub(r"(?<=\W)[a-f]+$", "", outline)  # the start of a hexadecimal value
    endings = {line[-1] for line in outlines if line}
    if len(earlier) >= 5 and endings in ({";"}, {"}"}) and last[-1] not in endings:
        return True
    return any(line.startswith(stem) for line in outlines)
