"""The reply to a question, before it takes the form of text, JSON or a Slack message."""

from typing import Literal

from pydantic import BaseModel

from tools.analysis.result import ResultRow
from tools.query import Query

AnswerStatus = Literal["answered", "clarify", "declined", "not_found", "failed"]


class Answer(BaseModel):
    """In its sentences, `backticks` mark identifiers. Nothing else in them is markup."""

    status: AnswerStatus
    headline: str
    value: int | None = None
    rows: list[ResultRow] = []
    total: int = 0
    columns: dict[str, str] = {}  # the keys of `rows` that a person is shown, with their titles
    rows_shown: int = 0
    truncation: str = ""
    choices: list[str] = []
    examples: list[str] = []
    notes: list[str] = []
    reading: str = ""
    freshness: str = ""
    interpretation: Query | None = None
    planner: str = "rules"
    planner_note: str = ""
    model_calls: int = 0
    elapsed_ms: float = 0
    run_id: int | None = None
