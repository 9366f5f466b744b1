"""Adds up the weights of a message's cues. `benchmarks/addressing/train.py` fits them to labelled threads."""

import re
from collections.abc import Callable
from functools import cache

from config.knowledge import shipped_text
from orchestration.language.addressing.cues import cues_of
from orchestration.language.addressing.phrasing import Objection, objection_in
from orchestration.language.addressing.turns import After, Turn
from orchestration.language.lexicon import Lexicon
from orchestration.language.reader import MAX_QUESTION_LENGTH, Reading
from orchestration.language.writeups.requests import request_in

WEIGHTS_FILE = "thread_weights.tsv"
# Log odds. Butting in is the greater nuisance, since a mention remedies silence.
_THRESHOLD = 0.6
# This close to it the grammar decides, which knows the site's own fields, labels and words.
_CLOSE = 1
_YOU = re.compile(r"\b(?:you|u)\b", re.IGNORECASE)


def is_for_the_bot(message: str, turn: Turn, lexicon: Lexicon, read: Callable[[str], Reading]) -> bool:
    """It need not be readable: what the grammar can't read is asked about, or restated."""
    if turn.after is After.UPLOAD:
        return _is_plain_question(read(message))
    objection, rest = objection_in(message)
    if objection is Objection.COMPLAINT and not turn.follows_a_colleague:
        return True
    if objection and not rest and "?" in message and turn.after is After.BOT:  # "huh?"
        return True
    write_up = request_in(message[:MAX_QUESTION_LENGTH])
    if write_up and not (write_up.is_bare or write_up.verb or _YOU.search(message)):  # "what can we tell them?"
        return True
    cues = cues_of(message[-MAX_QUESTION_LENGTH:], turn, lexicon)
    score = sum(_weights().get(cue, 0) for cue in cues)
    is_of_peoples_affairs = score > _THRESHOLD and "request with off_the_logs" in cues  # "is the crew there yet?"
    if abs(score - _THRESHOLD) > _CLOSE and not is_of_peoples_affairs:
        return score > _THRESHOLD
    reading = read(message)
    if turn.after is After.BOT and reading.query and reading.is_request and "remark with statement" not in cues:
        return True
    return score > _THRESHOLD and not (reading.problem and reading.problem.is_off_topic)


def _is_plain_question(reading: Reading) -> bool:
    """Whether the grammar itself takes it for a request."""
    problem = reading.problem
    if not problem or problem.status == "declined":
        return reading.is_request and not problem
    return reading.is_request and bool(reading.specifics or (problem.awaits_reply and not problem.unread))


@cache
def _weights() -> dict[str, float]:
    rows = (line.split("\t") for line in shipped_text(WEIGHTS_FILE).splitlines()[1:])
    return {cue: float(weight) for weight, cue in rows}
