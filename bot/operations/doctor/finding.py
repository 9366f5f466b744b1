"""What one check found."""

from typing import Literal, NamedTuple

Verdict = Literal["ok", "skipped", "warning", "failed"]


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str  # with the remedy, for a warning or a failure
