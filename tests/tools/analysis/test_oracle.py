"""Generated Selects against a plain reading of the same records."""

from datetime import timedelta

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.support import oracle
from tests.support.operator import Operator
from tests.support.village import MODEMS, START, village
from tools.analysis.needs import needs_of, run_tools
from tools.analysis.result import measure_name
from tools.query.keys import is_of_modem
from tools.query.model import (
    Aggregate,
    AllOf,
    AnyOf,
    Compare,
    Count,
    Distinct,
    During,
    Follows,
    Having,
    Is,
    Matches,
    MemberOf,
    Not,
    Per,
    Present,
    Select,
    Share,
)
from tools.query.values import NONE, SOME, Bounds, Window

VENDOR, LOGGER, ERRORS, CHANNEL = "label:Vendor", "field:Logger", "field:Errors", "field:channel"
OF_MODEM = ["cm_mac", "rpd", "pod", VENDOR]
OF_LINE = ["kind", "severity", "message", LOGGER, ERRORS, CHANNEL]
TIMES = ["time:900", "time:3600", "time:21600", "time:86400", "time:604800", "time:hour_of_day", "time:weekday"]
EXAMPLES = settings(max_examples=30, phases=[Phase.generate], report_multiple_bugs=False)  # shrinking takes minutes

one_of = st.sampled_from


def some(items, most=2, fewest=1):
    return st.lists(items, min_size=fewest, max_size=most, unique=True).map(tuple)


def among(column, *values):
    return st.builds(Is, st.just(column), some(one_of(values)), st.booleans())


def composed(leaves):
    parts = some(leaves | st.builds(Not, leaves), fewest=2)
    joined = st.builds(AnyOf, parts) | st.builds(AllOf, parts)
    return st.one_of(leaves, leaves, st.builds(Not, leaves | joined), joined)


bounds = one_of([Bounds(low=5), Bounds(low=5, strict=True), Bounds(high=5, strict=True), Bounds(2.5, 42)])
edges = one_of([START + timedelta(hours=hours) for hours in (4, 9.5, 10.25, 30)])
windows = st.builds(Window, start=edges) | st.builds(Window, end=edges)
during = st.builds(During, some(windows))
times = during | among("time:hour_of_day", "1", "9", "17") | among("time:weekday", "Sunday", "monday")
whose = st.one_of(
    st.builds(Is, st.just("cm_mac"), some(one_of(list(MODEMS)), most=4)),
    among("rpd", "EAST1", "EAST2", "WEST1", "WEST2"),
    among("pod", "pod-a", "pod-b"),
    among(VENDOR, "arris", "Hitron"),
    one_of([Present(VENDOR), Matches("tron", VENDOR), Matches("^east", "rpd", is_regex=True)]),
)
what = st.one_of(
    among("kind", "t3_timeout", "mdd_timeout", "other"),
    among("severity", "error", "info"),
    among("message", "Moved to upstream channel <n>", "lost mdd timeout"),
    among(LOGGER, "Dhcp", "fec"),
    among(ERRORS, "0x0c", "5", "N/A"),
    among(CHANNEL, "0x29", "42", "9"),
    st.builds(Present, one_of([LOGGER, CHANNEL])),
    st.builds(Compare, one_of([ERRORS, CHANNEL]), bounds),
    one_of([Matches("RANGING"), Matches(r"CHANNEL \d\d|mdd", is_regex=True), Matches("an", LOGGER)]),
)
functions = one_of(list(oracle.FUNCTIONS))
aggregates = st.builds(Aggregate, functions, one_of([ERRORS, CHANNEL]))
follows = st.builds(Follows, some(what, 1), st.none() | st.just(timedelta(hours=2)), st.booleans())
results = st.builds(
    lambda column, test: MemberOf(Select((test,), group_by=(column,), measure=Count(), is_ranked=True, limit=2)),
    one_of(["cm_mac", "rpd", LOGGER]),
    what,
)


def having(pers, own=what | during):
    measures = st.just(Count()) | st.just(Distinct(CHANNEL)) | aggregates
    measures = st.builds(lambda measure, where: measure.but(where=where), measures, some(own, 1))
    return st.builds(Having, one_of(pers), measures, one_of([SOME, NONE, Bounds(low=3), Bounds(high=3, strict=True)]))


def conditions(*leaves, most=3):
    """A query has one During of its own at most."""
    where = some(composed(st.one_of(leaves)), most, fewest=0)
    return where.filter(lambda where: sum(isinstance(predicate, During) for predicate in where) < 2)


any_conditions = conditions(whose, what, times, follows, results, having(["cm_mac"]))


@pytest.fixture(scope="module")
def data(service, tmp_path_factory):
    return village(Operator(service, "village", tmp_path_factory.mktemp("village")))


def run(query, data):
    note(repr(query))
    query = query.but(zone=oracle.ZONE.key)
    return run_tools(needs_of(query), query, data)


def table(query, data):
    result = run(query, data)
    if not query.group_by:
        return {} if result.value is None else {(): result.value}
    assert result.total == len(result.rows) or query.limit
    keys = [tuple(map(oracle.same, query.group_by, row.values())) for row in result.rows]
    assert len(set(keys)) == len(keys)
    return {key: row.get(measure_name(query.measure)) for key, row in zip(keys, result.rows, strict=True)}


def agrees(query, data):
    assert table(query, data) == pytest.approx(oracle.table(query))


@EXAMPLES
@given(
    conditions(
        whose, what, times, follows, results, having(["cm_mac", "rpd", VENDOR]), having([LOGGER, TIMES[2]], what)
    )
)
def test_lines(data, where):
    result = run(Select(where, limit=500), data)
    assert sorted(row["raw"] for row in result.rows) == sorted(row.line for row in oracle.lines(Select(where)))


@EXAMPLES
@given(any_conditions, one_of(OF_MODEM))
def test_lists_of_modems_places_and_labels_include_the_silent(data, where, column):
    query = Select(where, group_by=(column,))
    assert table(query, data).keys() == oracle.table(query).keys()


@EXAMPLES
@given(
    conditions(whose, what, times),
    some(one_of(OF_MODEM + OF_LINE + TIMES), fewest=0),
    st.just(Count()) | aggregates | st.builds(Distinct, one_of(OF_LINE + TIMES)),
)
def test_tallies_of_lines(data, where, columns, measure):
    agrees(Select(where, group_by=columns, measure=measure), data)


@EXAMPLES
@given(any_conditions, some(one_of(["rpd", "pod", VENDOR, "kind"]), fewest=0))
def test_counts_of_modems(data, where, columns):
    query = Select(where, group_by=columns, measure=Distinct("cm_mac"))
    found, expected = ({key: n for key, n in each.items() if n} for each in (table(query, data), oracle.table(query)))
    assert found == expected


@EXAMPLES
@given(
    conditions(whose, what, times, most=2),
    some(one_of(["rpd", LOGGER, CHANNEL]), 1, 0),
    conditions(what, whose, follows, most=1),
)
def test_shares_of_lines(data, where, columns, part):
    agrees(Select(where, group_by=columns, measure=Share(Count(), part)), data)


@EXAMPLES
@given(
    some(whose | during | having(["cm_mac"], what), 1, 0),
    some(one_of(["rpd", VENDOR]), 1, 0),
    some(composed(whose | having(["cm_mac"], what)), 1),
)
def test_shares_of_modems(data, where, columns, part):
    agrees(Select(where, group_by=columns, measure=Share(Distinct("cm_mac"), part)), data)


@EXAMPLES
@given(
    some(whose | what | during, 1, 0),
    some(one_of(["pod", "kind", "time:weekday"]), 1, 0),
    st.builds(
        Per,
        functions,
        st.just(Count()) | st.just(Distinct("cm_mac")),
        one_of(["rpd", VENDOR, LOGGER, "time:3600", "time:21600"]),
    )
    | st.builds(Per, functions, st.just(Count()), st.just("cm_mac")),
)
def test_averages(data, where, columns, per):
    agrees(Select(where, group_by=columns, measure=per), data)


@EXAMPLES
@given(
    conditions(whose, what, times, most=2), one_of([*OF_MODEM, "kind", CHANNEL, "time:hour_of_day"]), st.integers(1, 4)
)
def test_rankings(data, where, column, limit):
    query = Select(where, group_by=(column,), measure=Count(), is_ranked=True, limit=limit)
    tallies = oracle.table(query)
    assert list(table(query, data).values()) == sorted(tallies.values(), reverse=True)[:limit]
    if is_of_modem(column):
        assert list(table(query, data)) == oracle.ranked(query)
