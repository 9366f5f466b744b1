"""The examples in docs/comparing.md, and short forms of the runs behind its tables."""

import re
from pathlib import Path

from benchmarks.comparing import card, trend
from tools.query.model import Rate
from tools.query.released import as_released


def test_each_example_gets_the_finding_that_it_is_an_example_of(simulated):
    table = (Path(__file__).parents[1] / "docs/comparing.md").read_text(encoding="utf-8").split("\n\n")[2]
    answers = [simulated.ask(question) for question in re.findall(r"`([^`]+)`", table)]
    assert [answer.status for answer in answers] == ["answered"] * 10
    views = [as_released(answer.interpretation)["view"] for answer in answers]
    assert views == ["card", "card", *["compare"] * 4, "rank", "recurrence", "trend", "trend"]
    assert isinstance(answers[6].interpretation.measure, Rate)


def test_the_trend_finds_degrading_modems_that_yesterdays_worst_misses(service):
    scores = trend.backtest(service, [1], modems=800, degrading=10)
    assert scores[trend.TREND]["degrading"] > scores[trend.WORST]["degrading"]
    assert scores[trend.TREND]["picks"] - scores[trend.TREND]["degrading"] <= 1


def test_the_card_never_swaps_customer_and_plant(service):
    table = card.verdicts(service, [1], modems=800, incidents=4)
    assert table[card.HOME]["customer"] and table[card.PLANT]["plant"]
    assert not (table[card.HOME]["plant"] or table[card.PLANT]["customer"] or table[card.FAINT]["customer"])
