import json
from datetime import UTC, datetime

from hypothesis import given, settings

from bot.views.text import as_json, as_text
from orchestration.answer import Answer, Chart, Section
from tests.support.answers import answers

ANSWER = Answer(
    status="answered",
    headline="1 incident.",
    sections=[Section(title="Outage on `NORTH1`", lines=["3 of 4 modems"])],
    chart=Chart(
        title="Faults, by hour",
        zone="Europe/Berlin",
        times=[datetime(2026, 11, 4, hour, tzinfo=UTC) for hour in range(4)],
        series={"faults": [0, 1, 80, 40]},
    ),
    insight="Most are on one RPD.",
    reading="find incidents",
)


def test_sections_and_charts_reach_the_terminal():
    assert as_text(ANSWER).splitlines() == [
        "1 incident.",
        "",
        "Outage on NORTH1",
        "  3 of 4 modems",
        "",
        "Faults, by hour",
        "  ·▁█▄  from Wed Nov 4 01:00, peak 80",
        "",
        "Most are on one RPD.",
        "Read as: find incidents",
    ]


def test_sections_and_charts_reach_the_json():
    fields = json.loads(as_json(ANSWER))
    assert fields["sections"] == [{"title": "Outage on `NORTH1`", "lines": ["3 of 4 modems"]}]
    assert (fields["insight"], fields["chart"]["series"]) == ("Most are on one RPD.", {"faults": [0, 1, 80, 40]})


@settings(max_examples=25)
@given(answers())
def test_no_text_can_steer_a_terminal(answer):
    assert as_text(answer).replace("\n", "").isprintable()


def test_a_table_shows_the_label_of_a_kind_and_the_json_keeps_its_key(plant):
    answer = plant.ask("how many faults by kind?")
    assert ("T3 timeout" in as_text(answer), "t3_timeout" in as_text(answer)) == (True, False)
    assert "t3_timeout" in {row["kind"] for row in json.loads(as_json(answer))["rows"]}
