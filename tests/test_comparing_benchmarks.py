"""Short forms of the runs behind the tables in docs/comparing.md."""

from benchmarks.comparing import card, trend


def test_the_trend_finds_degrading_modems_that_yesterdays_worst_misses(service):
    scores = trend.backtest(service, [1], modems=800, degrading=10)
    assert scores[trend.TREND]["degrading"] > scores[trend.WORST]["degrading"]
    assert scores[trend.TREND]["picks"] - scores[trend.TREND]["degrading"] <= 1


def test_the_card_never_swaps_customer_and_plant(service):
    table = card.verdicts(service, [1], modems=800, incidents=4)
    assert table[card.HOME]["customer"] and table[card.PLANT]["plant"]
    assert not (table[card.HOME]["plant"] or table[card.PLANT]["customer"] or table[card.FAINT]["customer"])
