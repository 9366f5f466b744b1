"""Says how a model put a message, so that the asker can see what was and was not answered."""

from collections.abc import Sequence

from orchestration.language.problems import quoted
from orchestration.report.phrases import listed

_LONGEST_QUESTION = 300


def taken_as(questions: Sequence[str], left_out: Sequence[str]) -> str:
    return f"Taken as: {_quoted(questions)}." + f" I left out {_quoted(left_out)}." * bool(left_out)


def did_you_mean(questions: Sequence[str], left_out: Sequence[str], read_as: str) -> str:
    """Words can look right and be read wrongly, so the yes is to the reading too."""
    leaves_out = f" That leaves out {_quoted(left_out)}." * bool(left_out)
    which = "that" if len(questions) == 1 else "the last"
    return f"Did you mean {_quoted(questions)}?{leaves_out} I would read {which} as: {read_as}."


def _quoted(texts: Sequence[str]) -> str:
    return listed(quoted(text.rstrip("?."), _LONGEST_QUESTION) for text in texts) if texts else ""
