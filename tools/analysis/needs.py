"""The table from needs to tools, and the running of a plan."""

from collections.abc import Callable, Collection
from enum import StrEnum

from config.knowledge import MODEM
from tools.analysis import filters, outputs
from tools.analysis.relationships import find_entity_relationships
from tools.analysis.result import Result
from tools.query.model import Query, View
from tools.store.dataset import Dataset
from tools.store.statement import Selection


class Need(StrEnum):
    SEARCH = "search"
    FILTER_TIME = "filter_time"
    FILTER_SEVERITY = "filter_severity"
    FILTER_KIND = "filter_kind"
    FILTER_COUNT = "filter_count"
    DISPLAY_LOGS = "display_logs"
    COUNT_EVENTS = "count_events"
    COUNT_ENTITIES = "count_entities"
    EXTRACT_ENTITIES = "extract_entities"
    FIND_RELATIONSHIPS = "find_relationships"
    RANK = "rank"
    BREAK_DOWN = "break_down"
    WORK_OUT_RATES = "work_out_rates"
    FIND_INCIDENTS = "find_incidents"
    CHECK_MODEM = "check_modem"
    COMPARE = "compare"
    CHECK_RECURRENCE = "check_recurrence"
    FIND_TRENDS = "find_trends"
    HAND_OVER = "hand_over"
    EXPLAIN = "explain"


# In the order in which they run.
FILTER_TOOLS: dict[Need, Callable[[Selection, Query, Dataset], Selection]] = {
    Need.SEARCH: filters.search_logs,
    Need.FILTER_TIME: filters.filter_by_time,
    Need.FILTER_SEVERITY: filters.filter_by_severity,
    Need.FILTER_KIND: filters.filter_by_kind,
    Need.FILTER_COUNT: filters.filter_by_count,
}
OUTPUT_TOOLS: dict[Need, Callable[[Selection, Query, Dataset], Result]] = {
    Need.DISPLAY_LOGS: outputs.return_logs,
    Need.COUNT_EVENTS: outputs.count_events,
    Need.COUNT_ENTITIES: outputs.count_entities,
    Need.EXTRACT_ENTITIES: outputs.extract_entities,
    Need.FIND_RELATIONSHIPS: find_entity_relationships,
    Need.RANK: outputs.rank_entities,
    Need.BREAK_DOWN: outputs.break_down,
}
_OUTPUT_OF_VIEW = {
    View.LINES: Need.DISPLAY_LOGS,
    View.COUNT: Need.COUNT_ENTITIES,
    View.LIST: Need.EXTRACT_ENTITIES,
    View.RANK: Need.RANK,
    View.BREAKDOWN: Need.BREAK_DOWN,
    View.INCIDENTS: Need.FIND_INCIDENTS,
    View.CARD: Need.CHECK_MODEM,
    View.COMPARE: Need.COMPARE,
    View.RECURRENCE: Need.CHECK_RECURRENCE,
    View.TREND: Need.FIND_TRENDS,
    View.DIGEST: Need.HAND_OVER,
    View.EXPLAIN: Need.EXPLAIN,
}


def filter_needs(query: Query) -> list[Need]:
    lines = query.lines
    asked = {
        Need.SEARCH: query.scopes or lines.texts or lines.without_texts,
        Need.FILTER_TIME: query.windows,
        Need.FILTER_SEVERITY: lines.severities or lines.without_severities,
        Need.FILTER_KIND: lines.kinds or lines.without_kinds or lines.event_ids or lines.without_event_ids,
        Need.FILTER_COUNT: query.thresholds,
    }
    return [need for need, parameters in asked.items() if parameters]


def output_need(query: Query) -> Need:
    if query.per_modem:
        return Need.WORK_OUT_RATES
    if query.is_topology and query.view in (View.COUNT, View.LIST):
        return Need.FIND_RELATIONSHIPS
    if query.view is View.COUNT and not query.subject:
        return Need.COUNT_EVENTS
    return _OUTPUT_OF_VIEW[query.view]


def needs_of(query: Query) -> list[Need]:
    return [*filter_needs(query), output_need(query)]


def select(needs: Collection[Need], query: Query, data: Dataset) -> Selection:
    selection = Selection(dataset=query.dataset)
    for need, tool in FILTER_TOOLS.items():
        if need in needs:
            selection = tool(selection, query, data)
    return selection


def run_tools(needs: Collection[Need], query: Query, data: Dataset) -> Result:
    [output] = [need for need in needs if need in OUTPUT_TOOLS]
    selection = select(needs, query, data)
    result = OUTPUT_TOOLS[output](selection, query, data)
    if not query.is_topology:
        _note_what_the_rows_hide(result, selection, needs, query, data)
    return result


def _note_what_the_rows_hide(
    result: Result, selection: Selection, needs: Collection[Need], query: Query, data: Dataset
) -> None:
    for asked, used in zip(query.scopes, selection.scopes, strict=False):
        if used.entity_type == MODEM != asked.entity_type:
            result.modems_followed += used.values
    if selection.windows and data.coverage.has_undated:
        undated = select([need for need in needs if need is not Need.FILTER_COUNT], query, data)
        any_of = () if query.lines else tuple(threshold.lines for threshold in query.thresholds)
        result.undated_left_out = data.totals(undated.but(windows=(), any_of=any_of, undated_only=True)).lines
    filtering = [need for need in needs if need in FILTER_TOOLS]
    if not result.total and not result.unattributed and len(filtering) > 1 and not query.thresholds:
        for need in filtering:
            if lines := data.totals(select(set(filtering) - {need}, query, data)).lines:
                result.lines_without[need] = lines
