"""The needs whose tool takes the whole Query, each with the report that words what it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from orchestration.answer import Answer
from orchestration.report.glossary import glossary_answer
from orchestration.report.incidents import incidents_answer
from tools.analysis.glossary import look_up
from tools.analysis.needs import Need
from tools.diagnosis.incidents import find_incidents
from tools.query import Query
from tools.store.dataset import Dataset

Found = TypeVar("Found")


@dataclass(frozen=True)
class Finder(Generic[Found]):
    tool: Callable[[Query, Dataset, datetime], Found]
    report: Callable[[Query, Found, Dataset], Answer]


FINDERS: dict[Need, Finder[Any]] = {
    Need.FIND_INCIDENTS: Finder(find_incidents, incidents_answer),
    Need.EXPLAIN: Finder(look_up, glossary_answer),
}
