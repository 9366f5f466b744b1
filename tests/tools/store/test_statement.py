"""The SQL compiler against a plain reading of the simulator's own events."""

from collections import Counter
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy.truth import FAULTS, PLACES, simulation
from tools.query.model import LineFilter, Scope
from tools.query.values import FLEET, Window
from tools.severity import LEVELS
from tools.simulator.simulation import log_line
from tools.store.statement import Selection

EVENTS = list(simulation().events())
MOVERS = [modem for modem in simulation().modems if modem.move]
HOSTILE = ["'", "\\", "%", "_", "\\N", "a\nb", "\t", "{v0:String}", "' OR 1=1 --", "\0", "é"]


def value_of(event, subject):
    if subject in PLACES:
        return getattr(event.modem.place_at(event.time), subject)
    return event.modem.mac if subject == "cm_mac" else getattr(event.message, subject)


def some(values):
    return st.lists(st.sampled_from(list(values)), max_size=2).map(tuple)


scopes = st.builds(
    lambda kind, events, excluded: Scope(
        entity_type=kind, values=tuple(value_of(e, kind) for e in events), excluded=excluded
    ),
    st.sampled_from(["cm_mac", "rpd", "md_id", "pod"]),  # the logs show a move between CMTSes only later
    st.lists(st.sampled_from([event for event in EVENTS if event.modem in MOVERS]), min_size=1, max_size=3),
    st.booleans(),
)
edges = st.none() | st.sampled_from(
    [event.time + shift for event in EVENTS[::900] for shift in (timedelta(), timedelta(milliseconds=1))]
)
selections = st.builds(
    Selection,
    scopes=st.lists(scopes, max_size=2).map(tuple),
    lines=st.builds(
        LineFilter,
        kinds=st.just(()) | some(FAULTS),
        without_kinds=some(FAULTS),
        without_severities=some(LEVELS),
        texts=st.just(()) | some(["UNICAST", "chan id", *HOSTILE]),
        any_text=st.booleans(),
        without_texts=some(["Partial", *HOSTILE]),
    ),
    windows=st.lists(st.builds(Window, start=edges, end=edges), max_size=2).map(tuple),
)


def is_selected(event, selection):
    lines, message = selection.lines, event.message
    return (
        all((value_of(event, scope.entity_type) in scope.values) != scope.excluded for scope in selection.scopes)
        and (not lines.kinds or message.kind in lines.kinds)
        and message.kind not in lines.without_kinds
        and message.severity not in lines.without_severities
        and (
            not selection.windows
            or any(
                (w.start or event.time) <= event.time and (not w.end or event.time < w.end) for w in selection.windows
            )
        )
        and (
            not lines.texts
            or (any if lines.any_text else all)(t.lower() in log_line(event).lower() for t in lines.texts)
        )
        and not any(text.lower() in log_line(event).lower() for text in lines.without_texts)
    )


@pytest.fixture(scope="module")
def fleet(service, simulated):
    return service._store.dataset(FLEET)


@settings(max_examples=50)
@given(selection=selections, subject=st.sampled_from(["cm_mac", "rpd", "md_id", "kind", "severity"]))
def test_any_selection_tallies_as_the_ground_truth_does(fleet, selection, subject):
    truth = Counter(value_of(event, subject) for event in EVENTS if is_selected(event, selection))
    assert fleet.tallies(selection, subject, "events") == truth


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(operator, service, text):
    stored = text.replace("\0", "").replace("\n", "")
    operator.ingest([f"<{stored}>", "plain"])
    selection = Selection(dataset=operator.dataset, lines=LineFilter(texts=(f"<{stored}>",)))
    assert service._store.dataset(operator.dataset).totals(selection).lines == 1
