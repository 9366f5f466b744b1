"""Tries a question before it is left to run unattended."""

from datetime import datetime, timedelta

from bot.digests.words.conditions import Condition
from bot.requests import AskRequest
from bot.service import Service
from config.errors import UserError
from orchestration.answer import Answer
from orchestration.language.problems import quoted
from orchestration.report.wording import listed
from tools.query.model import LineFilter, Query, Scope, Threshold, View
from tools.query.values import Window


class NotInLogsError(UserError):
    """The words may be right, and lines that arrive later may show it."""


def try_question(service: Service, question: str, window: Window, zone: str, asker: str | None) -> tuple[Answer, Query]:
    """By the rules alone: nobody will be there to say yes to a model's guess."""
    request = AskRequest(
        question=question, now=window.end, default_window=window, timezone=zone, asker=asker, planner="rules"
    )
    answer = service.ask(request)
    if answer.status == "answered" and answer.interpretation:
        return answer, answer.interpretation
    reason = answer.headline.removesuffix(", or choose:") + "." * answer.headline.endswith(", or choose:")
    if reason.endswith("?") and (choices := [choice for choice in answer.choices if choice != "yes"]):
        reason += f" Say it again with {listed(map(quoted, choices), 'or')}."
    may_pass = answer.status in ("not_found", "failed") or service.dataset().coverage.is_empty
    raise NotInLogsError(reason) if may_pass else UserError(reason)


def with_query(service: Service, condition: Condition, now: datetime, zone: str, asker: str | None) -> Condition:
    if condition.query or condition.form == "silence":
        return condition
    window = _odd_window(now)
    _, query = try_question(service, condition.question, window, zone, asker)
    views = (View.INCIDENTS,) if condition.form == "incidents" else (View.COUNT, View.LIST)
    if query.view not in views or query.is_topology or query.per_modem:
        raise UserError(
            "I can't tell what to watch for. Say, for example, “tell me if X has more than 5 T3s in an hour”."
        )
    if query.windows != (window,):
        raise UserError(
            "A watch runs until it is deleted, and looks at the time that has just passed, such as “in 30 minutes”."
        )
    return condition.but(query=_entity_by_entity(condition, query.but(windows=(), limit=None)))


def _entity_by_entity(condition: Condition, query: Query) -> Query:
    """Both "any modem has" and "X or Y has" are about each one's own tally."""
    if condition.form == "each" and query.subject:
        return query.but(view=View.LIST)
    several = [scope for scope in query.scopes if len(scope.values) > 1 and not scope.excluded]
    if query.view is View.COUNT and not query.subject and len(several) == 1 and " or " in condition.question:
        subject, enough = several[0].entity_type, Threshold(lines=query.lines, at_least=condition.at_least)
        return query.but(
            view=View.LIST, subject=subject, lines=LineFilter(), thresholds=(enough,), thresholds_per=subject
        )
    return query


def scopes_named(service: Service, place: str, now: datetime, zone: str, asker: str | None) -> tuple[Scope, ...]:
    window = _odd_window(now)
    _, query = try_question(service, f"count the logs for {place}", window, zone, asker)
    is_only_names = query.lines == LineFilter() and query.windows == (window,) and not query.thresholds
    if not is_only_names or len(query.scopes) != 1 or query.scopes[0].excluded:
        raise UserError("Name modems or places of one type, and how long: “mute NRTH03A01 for 2 hours”.")
    return query.scopes


def _odd_window(now: datetime) -> Window:
    """One that no words would name, so that a question with a time of its own shows."""
    return Window(start=now - timedelta(minutes=10, seconds=1), end=now)
