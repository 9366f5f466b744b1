"""What a person is likely to say next. A button only saves typing: its value is words for the thread."""

from typing import NamedTuple

from bot.views.text import unmarked
from config.knowledge import MODEM
from orchestration.answer import MOST_ROWS_SHOWN, Answer
from orchestration.language.choosing import chosen
from orchestration.language.problems import Choice
from orchestration.report.wording import capitalised
from tools.diagnosis.card import REGISTRATION
from tools.query.model import TIME_BUCKETS, Query, View

_RPD = "rpd"
_TALLIES = (View.COUNT, View.LIST, View.RANK, View.BREAKDOWN)
_FINDINGS = (View.INCIDENTS, View.CARD, View.COMPARE, View.RECURRENCE, View.TREND)


class Button(NamedTuple):
    label: str
    value: str
    action_id: str


class Offer(NamedTuple):
    label: str
    words: str


SHOW_LINES = Offer("Show lines", "show the lines")
BY_RPD = Offer("By RPD", "by RPD")
CHART = Offer("Chart", "chart")
IS_NORMAL = Offer("Is that normal?", "is that normal?")
MORE = Offer("More", "more")
EXPORT = Offer("Export", "export")


def offers(answer: Answer, *, has_csv: bool) -> list[Offer]:
    if answer.choices:
        return _choices(answer)
    steps = _next_steps(answer, has_csv=has_csv)
    suggested = (Offer(capitalised(question), unmarked(question)) for question in answer.examples)
    return [*(offer for offer in suggested if offer.words not in {step.words for step in steps}), *steps]


def _choices(answer: Answer) -> list[Offer]:
    """A choice is named rather than numbered where it can be, so that a late click can't answer a newer question."""
    offered = [Choice(label=label, question=label) for label in answer.choices]
    return [
        Offer(choice.label, choice.label if chosen(choice.label, offered) is choice else str(number))
        for number, choice in enumerate(offered, 1)
    ]


def _next_steps(answer: Answer, *, has_csv: bool) -> list[Offer]:
    query = answer.interpretation
    if answer.status != "answered" or not query or not answer.total:
        return []
    is_about_lines = query.view in (View.LINES, *_TALLIES, *_FINDINGS) and not query.is_topology
    # Modems that were chosen for what they did not log have no lines to show.
    has_lines = is_about_lines and (not query.thresholds or any(t.at_least for t in query.thresholds))
    if query.view in (View.CARD, View.RECURRENCE):
        has_lines = any(row.get("count") and row.get("kind") != REGISTRATION for row in answer.rows)
    is_tally = has_lines and query.view in _TALLIES
    can_split = is_tally or (has_lines and query.view is View.LINES and answer.total > len(answer.rows))
    wanted = {
        SHOW_LINES: has_lines and query.view is not View.LINES,
        BY_RPD: can_split and answer.knows_rpds and _may_span_rpds(query),
        CHART: can_split and query.subject not in TIME_BUCKETS and answer.total + (answer.value or 0) > 2,
        IS_NORMAL: is_tally and query.view is View.COUNT and _is_one_period(query) and not query.thresholds,
        MORE: query.view in (View.LINES, View.RANK) and 0 < len(answer.rows) < min(answer.total, MOST_ROWS_SHOWN),
        EXPORT: query.view in (View.LINES, *_TALLIES) and not has_csv and (len(answer.rows) > 1 or not query.subject),
    }
    return [offer for offer, is_wanted in wanted.items() if is_wanted]


def _may_span_rpds(query: Query) -> bool:
    narrow = (MODEM, _RPD, "cm_ip", "cpe_mac", "cpe_ip", "sf_id")
    is_within_one = any(s.entity_type in narrow and len(s.values) == 1 and not s.excluded for s in query.scopes)
    return query.subject != _RPD and not is_within_one


def _is_one_period(query: Query) -> bool:
    return len(query.windows) == 1 and query.windows[0].start is not None
