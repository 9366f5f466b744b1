"""The SQL compiler against a plain reading of the simulator's own events."""

from collections import Counter
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy.truth import FAULTS, PLACES, simulation
from tools.query.model import AllOf, AnyOf, During, Is, Matches, Not, Select
from tools.query.values import FLEET, Window
from tools.severity import LEVELS
from tools.simulator.simulation import log_line

EVENTS = list(simulation().events())
MOVERS = [modem for modem in simulation().modems if modem.move]
HOSTILE = ["'", "\\", "%", "_", "\\N", "a\nb", "\t", "{v0:String}", "' OR 1=1 --", "\0", "é"]


def value_of(event, subject):
    if subject in PLACES:
        return getattr(event.modem.place_at(event.time), subject)
    return event.modem.mac if subject == "cm_mac" else getattr(event.message, subject)


def some(values):
    return st.lists(st.sampled_from(list(values)), min_size=1, max_size=2).map(tuple)


scopes = st.builds(
    lambda kind, events, excluded: Is(kind, tuple(value_of(e, kind) for e in events), excluded),
    st.sampled_from(["cm_mac", "rpd", "md_id", "pod"]),  # the logs show a move between CMTSes only later
    st.lists(st.sampled_from([event for event in EVENTS if event.modem in MOVERS]), min_size=1, max_size=3),
    st.booleans(),
)
edges = st.none() | st.sampled_from(
    [event.time + shift for event in EVENTS[::900] for shift in (timedelta(), timedelta(milliseconds=1))]
)
texts = some(["UNICAST", "chan id", *HOSTILE]).map(lambda texts: tuple(map(Matches, texts)))
conditions = st.one_of(
    scopes,
    st.builds(Is, st.just("kind"), some(FAULTS), st.booleans()),
    st.builds(Is, st.just("severity"), some(LEVELS), st.just(True)),
    st.builds(AllOf, texts) | st.builds(AnyOf, texts),
    st.sampled_from(["Partial", *HOSTILE]).map(Matches).map(Not),
    st.lists(st.builds(Window, start=edges, end=edges), min_size=1, max_size=2).map(tuple).map(During),
)
selections = st.builds(
    lambda scopes, rest: Select((*scopes, *rest)), st.lists(scopes, max_size=1), st.lists(conditions, max_size=3)
)


def holds(predicate, event):
    match predicate:
        case Is(column, values, excluded):
            return (value_of(event, column) in values) != excluded
        case Matches(text):
            return text.lower() in log_line(event).lower()
        case During(windows):
            return any((w.start or event.time) <= event.time and (not w.end or event.time < w.end) for w in windows)
        case Not(part):
            return not holds(part, event)
    return (all if isinstance(predicate, AllOf) else any)(holds(part, event) for part in predicate.parts)


@pytest.fixture(scope="module")
def fleet(service, simulated):
    return service._store.dataset(FLEET)


@settings(max_examples=50)
@given(selection=selections, subject=st.sampled_from(["cm_mac", "rpd", "md_id", "kind", "severity"]))
def test_any_selection_tallies_as_the_ground_truth_does(fleet, selection, subject):
    truth = Counter(value_of(event, subject) for event in EVENTS if all(holds(p, event) for p in selection.where))
    assert fleet.tallies(selection, subject) == truth


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(operator, service, text):
    stored = text.replace("\0", "").replace("\n", "")
    operator.ingest([f"<{stored}>", "plain"])
    selection = Select((Matches(f"<{stored}>"),))
    assert service._store.dataset(operator.dataset).totals(selection).lines == 1
