"""The short form of benchmarks/diagnosis."""

from dataclasses import replace

from benchmarks.diagnosis.scoring import END, score
from tools.simulator.scenario import Scenario


def test_a_scenario_is_as_hard_as_the_docs_say():
    scenario = Scenario(end=END, seed=3, incidents=24)
    planned = scenario.planned
    assert {p.incident.entity_type for p in planned} == {"cm_mac", "rpd", "md_id", "pod", "cmts"}
    assert len({p.incident.cause for p in planned}) == 6

    def overlaps_another(one):
        return any(one.start < other.end and other.start < one.end for other in scenario.incidents if other is not one)

    def share(one):
        return len(one.modems) / len(scenario.members(one.entity_type, one.entity, one.start))

    assert sum(map(overlaps_another, scenario.incidents)) == 6
    assert sum(0.13 <= share(incident) <= 0.27 for incident in scenario.incidents) == 6


def test_a_busy_plants_incidents_are_blamed_on_the_right_elements(service, tmp_path):
    result = score(Scenario(end=END, seed=5, incidents=9, modems=900, days=3), service, "busy-scenario", tmp_path)
    assert [verdict.has_right_cause for verdict in result.verdicts] == [True] * 9
    assert result.extra == []


def test_the_scorer_counts_a_wrong_blame_as_a_miss_and_an_extra_report(service, tmp_path):
    scenario = Scenario(end=END, seed=5, incidents=1, modems=200, days=2)
    [planned] = scenario.planned
    domain = planned.incident.modems[0].first_place.md_id
    scenario.planned = [replace(planned, incident=replace(planned.incident, entity_type="md_id", entity=domain))]
    result = score(scenario, service, "mislabelled-scenario", tmp_path)
    assert [verdict.found for verdict in result.verdicts] == [None]
    assert [incident.entity for incident in result.extra] == [planned.incident.entity]
