"""The labelled plant, polled every quarter of an hour from 12:00 to 13:00.

| Modem | State                      | Upstream SNR | Transmit power |
|-------|----------------------------|--------------|----------------|
| A     | online                     | 22           | 54             |
| B     | offline from 12:15         | 36           | 44             |
| C     | stuck ranging from 12:45   | 36           | 44             |
| D     | offline, online from 12:30 | 38           | 40             |
"""

from datetime import timedelta

import pytest

from benchmarks.accuracy.truth import NOW
from tests.orchestration.language.replies import answered, clock, modems, table
from tests.support.labelled_plant import INVENTORY, LINES
from tests.support.operator import Operator
from tests.support.polls import load_polls, polled
from tests.support.small_plant import A, B, C, D
from tools.query.model import Diagnosis, form_of

ONLINE = "online(pt)"


def poll(minute):
    time = NOW - timedelta(minutes=60 - minute)
    return [
        polled(time, A, snr=22, tx=54),
        polled(time, B, "offline" if minute >= 15 else ONLINE),
        polled(time, C, "init(r2)" if minute >= 45 else ONLINE),
        polled(time, D, ONLINE if minute >= 30 else "offline", snr=38, tx=40),
    ]


@pytest.fixture(scope="module")
def noc(service, tmp_path_factory):
    operator = Operator(service, "state-wording", tmp_path_factory.mktemp("polled"))
    operator.ingest(LINES)
    operator.ingest(INVENTORY, name="inventory.csv")
    load_polls(operator, [row for minute in range(0, 61, 15) for row in poll(minute)])
    return operator


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who is offline?", [B, C]),
        ("who's still down?", [B, C]),
        ("which modems are stuck?", [C]),
        ("anybody out on NORTH1?", [B]),
        ("NORTH1 status, who's offline?", [B]),
        ("is everybody on NORTH1 online?", [B]),
        ("who is transmitting at 54 dBmV or more?", [A]),
        ("which Arris modems are down?", [B]),
        ("which modems were offline at 12:05?", [D]),
        ("modems down for more than 30 minutes", [B]),
        ("which modem has the lowest SNR?", [A]),
        ("modems with upstream power above 50", [A]),
        ("which modems are out of spec?", [A]),
    ],
)
def test_state_and_levels_choose_modems(noc, question, expected):
    assert modems(noc.ask(question)) == expected


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("how many modems are online?", 2),
        ("how many modems are offline on SOUTH1?", 1),
        ("what percent of modems are online?", 50),
        (f"what is the SNR of {A}?", 22),
        ("total modems online", 2),
        ("up count on NORTH1", 1),
        ("best upstream SNR on SOUTH1 today", 38),
        ("average SNR", (22 + 38) / 2),
        ("average SNR on SOUTH1", 38),  # an offline modem's last level is left out
    ],
)
def test_state_and_levels_give_numbers(noc, question, value):
    assert noc.count(question) == value


def test_state_is_split_and_narrowed(noc):
    assert table(noc.ask("offline modems by node"), "rpd", "count") == [("NORTH1", 1), ("SOUTH1", 1)]
    assert modems(noc.in_new_thread().say("who is offline?", "only NORTH1")) == [B]


def test_one_modems_state_is_given_at_a_past_moment(noc):
    assert table(noc.ask(f"was {D} online at 12:05?"), "cm_mac", "state") == [(D, "offline")]


def test_now_leaves_the_period_of_the_events_alone(noc):
    assert noc.in_new_thread().say("who had T3s today?", "how many of them are up now?").interpretation.windows


def test_the_lowest_level_on_each_node_is_no_mean(noc):
    rows = noc.ask("lowest SNR on each node").rows
    assert sorted([*row.values()] for row in rows) == [["NORTH1", 22], ["SOUTH1", 38]]


def test_among_them_points_at_the_last_answer(noc):
    assert modems(noc.in_new_thread().say("who is offline?", "any residential customers among them?")) == [C]


def test_whose_account_is_that_of_the_modem_just_found(noc):
    assert modems(noc.in_new_thread().say("which modem has the lowest SNR?", "whose account?")) == [A]


def test_several_modems_are_checked_at_once(noc):
    assert form_of(noc.ask(f"check {A} and {B}").interpretation) is Diagnosis.CARD


def test_one_modems_state_comes_with_its_start(noc):
    assert clock(answered(noc.ask(f"since when has {B} been offline?")).at) == "Wed 12:15"
    assert "online since Wed Nov 4 12:30" in noc.ask(f"is {D} back up?").headline


def test_a_level_is_charted(noc):
    [levels] = noc.ask(f"chart the SNR of {A} today").chart.lines.values()
    assert set(levels) - {None} == {22}


def test_a_customers_words_lead_to_the_card(noc):
    assert form_of(noc.ask(f"{A} says it's slow").interpretation) is Diagnosis.CARD


@pytest.mark.parametrize("question", ["who is down?", "modems down for more than 2 hours"])
def test_with_logs_alone_down_is_no_sign_of_recovery(plant, question):
    assert table(plant.ask(question), "cm_mac", "state") == [(A, "no sign of recovery")]
