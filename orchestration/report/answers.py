"""Builds the Answer for a result, or for a question that has none."""

from config.knowledge import MODEM
from orchestration.answer import MOST_ROWS_SHOWN, Answer
from orchestration.language.problems import Problem
from orchestration.report import small_print
from orchestration.report.charts import time_chart
from orchestration.report.headline import Headline
from orchestration.report.wording import Wording
from tools.analysis.result import Result
from tools.query.model import TIME_BUCKETS, Query, View
from tools.store.dataset import Dataset

_ROWS_SHOWN = 25


def answer_for(query: Query, result: Result, data: Dataset) -> Answer:
    words = Wording(data.knowledge)
    columns = _columns(query, result, words)
    is_sized = query.limit or query.subject in TIME_BUCKETS
    shown = min(len(result.rows), MOST_ROWS_SHOWN if is_sized else _ROWS_SHOWN) if columns else 0
    return Answer(
        status="answered",
        headline=str(Headline(query, result, data.knowledge)),
        value=result.value,
        rows=result.rows,
        total=result.total,
        columns=columns,
        rows_shown=shown,
        truncation=small_print.truncation(query, result, shown, words),
        chart=time_chart(query, result, data),
        notes=list(small_print.notes(query, result, data)),
        reading=small_print.reading(query, words),
        interpretation=query,
    )


def answer_for_problem(problem: Problem, data: Dataset) -> Answer:
    return Answer(
        status=problem.status,
        headline=problem.message,
        choices=[choice.label for choice in problem.choices],
        examples=example_questions(data) if problem.needs_examples else [],
    )


def example_questions(data: Dataset) -> list[str]:
    """About the operator's own plant, so that each can be pasted back."""
    types = data.knowledge.entities
    place = next(((name, found[0]) for name in types if types[name].is_place and (found := data.names(name, 1))), None)
    examples = ["what happened last night?", *(f"how is {modem} doing?" for modem in data.names(MODEM, 1))]
    examples += ["top 5 modems by faults", "faults today versus yesterday"]
    if place:
        label = types[place[0]].label
        examples += [f"which modems on {label} {place[1]} had T3s overnight?", f"show the errors on {place[1]}"]
    return [*examples, "what is a T3?"]


def _columns(query: Query, result: Result, words: Wording) -> dict[str, str]:
    """Empty when the headline says it all."""
    if not result.rows or (query.view is View.COUNT and query.subject):
        return {}
    if not query.subject:
        has_many_modems = len({row[MODEM] for row in result.rows}) > 1 or not any(
            s.entity_type == MODEM for s in query.scopes
        )
        keys = ["time", "severity", MODEM, "count", "message"]
        unneeded = {
            MODEM: not has_many_modems or not any(row[MODEM] for row in result.rows),
            "count": all(row["count"] == 1 for row in result.rows),
        }
        return {key: "modem" if key == MODEM else key for key in keys if not unneeded.get(key)}
    keys = list(dict.fromkeys(key for row in result.rows for key in row))
    if len(result.rows) == 1 and len(keys) <= 1 + (query.view is View.RANK):
        return {}
    tallied = query.thresholds[0].measure if query.thresholds and query.view is View.LIST else query.measure
    titles = {"count": words.noun(tallied), "time": query.subject}
    if not any(row.get("count") for row in result.rows) and query.view is View.LIST:
        keys = [key for key in keys if key != "count"]
    return {key: titles.get(key) or words.noun(key, 1) for key in keys}
