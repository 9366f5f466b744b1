from benchmarks.accuracy.truth import NOW
from orchestration.report.diagnosis.rates import rates_answer
from tests.support.findings import DAY, HOUR, T3S, finder, logged, modem, nodes
from tools.diagnosis.rates import rates_per_modem
from tools.query.model import View

rates = finder(View.RANK, rates_per_modem, rates_answer)
BY_NODE = {"subject": "rpd", "lines": T3S, "per_modem": True}


def test_a_small_node_can_beat_a_big_one_and_a_quiet_one_is_listed(operator):
    faults = logged(NOW - HOUR, modem(1, 0), 30) + logged(NOW - HOUR, modem(2, 0), 10) + logged(NOW, modem(9, 0), 2)
    operator.ingest(nodes(NOW - DAY, 40, 4, 6) + faults)
    answer = rates(operator, **BY_NODE)
    assert [tuple(row.values()) for row in answer.rows] == [
        ("NODE2", 10, 4, 2.5),
        ("NODE1", 30, 40, 0.75),
        ("NODE3", 0, 6, 0),
    ]
    assert answer.headline == (
        "Most T3 timeouts, per modem: RPD `NODE2`, with 2.5 (10 for 4 modems). Across all 3 RPDs it is 0.8."
    )
    assert answer.notes[1:] == [
        "With under 5 modems, one modem can sway the rate of `NODE2`.",
        "Not in any row: 2 events in no known place.",
    ]
    shares = rates(operator, **BY_NODE, measure="cm_mac", order="ascending", limit=2)
    assert [(row["rpd"], row["per_modem"]) for row in shares.rows] == [("NODE3", 0), ("NODE1", 0.025)]


def test_without_topology_there_are_no_rates(operator):
    operator.ingest(logged(NOW - HOUR, modem(1, 0), 3))
    assert rates(operator, **BY_NODE).headline == "I can't give rates: the logs place no modem on any RPD."
