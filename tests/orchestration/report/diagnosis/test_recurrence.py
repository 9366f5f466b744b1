import pytest

from benchmarks.accuracy.truth import NOW
from orchestration.report.diagnosis.recurrence import recurrence_answer
from tests.support.findings import DAY, HOUR, between, finder, logged, modem, nodes, on, routine, section
from tools.diagnosis.recurrence import recurrence
from tools.query import View

recurred = finder(View.RECURRENCE, recurrence, recurrence_answer)
IT, REPAIR = modem(1, 0), NOW - DAY
PLANT = [*nodes(NOW - 3 * DAY, 3), *routine(NOW - HOUR / 60)]
HEARD = routine(NOW - HOUR, IT)


@pytest.mark.parametrize(
    ("before", "after", "opening"),
    [
        (40, HEARD, "No: there have been no faults"),
        (2, HEARD, "Not so far: no faults"),
        (0, HEARD, f"No faults for modem `{IT}` since Tue Nov 3 13:00, but there were none in the 2 days before"),
        (40, [], "I can't tell: there are no faults"),
        (40, logged(REPAIR + HOUR, IT, 30), "Yes: 30 faults"),
        (40, logged(REPAIR, IT, 2), "Yes, but less often (down 90%): 2 faults"),
        (0, logged(REPAIR + HOUR, IT), "Yes, though there were none before: 1 fault"),
    ],
)
def test_whether_a_repair_held(operator, before, after, opening):
    operator.ingest(PLANT + logged(REPAIR - HOUR, IT, before) + after)
    assert recurred(operator, scopes=on("cm_mac", IT), windows=between(REPAIR)).headline.startswith(opening)


def test_the_evidence_sets_before_against_after(operator):
    operator.ingest(PLANT + logged(REPAIR - HOUR, IT, 40) + logged(REPAIR + HOUR, modem(1, 1), 3) + HEARD)
    answer = recurred(operator, scopes=on("rpd", "NODE1"), windows=between(REPAIR))
    assert section(answer, "Before and after") == [
        "Before (2 days): 40 T3 timeouts, from 1 modem (20 a day)",
        "After (24 hours): 3 T3 timeouts, from 1 modem (3 a day)",
        "First one after: Tue Nov 3 14:00",
        "Last line of any kind: Wed Nov 4 12:00 (2 modems heard from since)",
    ]
    assert answer.rows == [{"kind": "t3_timeout", "count": 3, "before": 40}]
    assert answer.chart.marks == {"repair": REPAIR}


def test_logs_that_end_before_the_repair_prove_nothing(operator):
    operator.ingest(logged(REPAIR - HOUR, IT, 40))
    answer = recurred(operator, scopes=on("cm_mac", IT), windows=between(REPAIR))
    assert answer.headline == "I can't tell: the logs hold nothing since Tue Nov 3 13:00."


def test_with_no_time_it_asks(plant):
    assert recurred(plant).status == "clarify"
