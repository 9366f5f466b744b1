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
from tests.orchestration.language.replies import answered, clock, column, modems, reads_as, table
from tests.support.labelled_plant import INVENTORY, LINES
from tests.support.operator import Operator
from tests.support.polls import load_polls, polled
from tests.support.small_plant import T4, A, B, C, D, syslog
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
        ("which modems have been down since before 12:30?", [B]),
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
        (f"how long has {B} been offline?", 45),
        ("total modems online", 2),
        ("which modem has the lowest SNR?", 22),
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


@pytest.mark.parametrize(
    "message",
    [
        "is there a line problem at 12 Alder St?",
        "12 Alder St says their speeds stink. do we see a fault?",
        f"why is {A} down, is it just them?",
        f"customer at {A} keeps dropping. what do you see?",
        "got a daycare at 12 Alder St with no internet, they're frantic. our problem or theirs",
        "does account 8100200301 need a tech?",
    ],
)
def test_a_complaint_about_one_modem_gets_its_card(noc, message):
    answer = answered(noc.ask(message))
    assert (form_of(answer.interpretation), answer.interpretation.scopes[0].values) == (Diagnosis.CARD, (A,))


@pytest.mark.parametrize("message", [f"{A} is slow. text him that we know", f"what's the credit card on file for {A}"])
def test_a_complaint_does_not_hide_a_request_that_cannot_be_met(noc, message):
    assert noc.ask(message).status != "answered"


@pytest.mark.parametrize(
    ("messages", "key", "expected"),
    [
        (["who has been offline the longest?"], "cm_mac", [B]),
        (["newest modem to go offline?"], "cm_mac", [C]),
        (["who has been offline the longest?", "top 2"], "cm_mac", [B, C]),
        (["status of node NORTH1"], "cm_mac", [B]),
        (["are all the modems on SOUTH1 up?"], "cm_mac", [C]),
        ([f"has {B} come back yet?"], "state", ["offline"]),
        ([f"is {A} in spec?"], "out_of_spec", ["us_snr us_tx_power"]),
        ([f"is {A} online?", "who else is on that node?"], "cm_mac", [B]),
        (["which nodes have no modems out of spec?"], "rpd", ["SOUTH1"]),
        (["which nodes have every modem online?"], "rpd", []),
        (["max transmit power on NORTH1", "which modem is that?"], "cm_mac", [A]),
        (["how many are up, and how many down?"], "count", [2, 2]),
    ],
    ids=str,
)
def test_the_rows_are_those_that_were_asked_for(noc, messages, key, expected):
    assert column(noc.in_new_thread().say(*messages), key) == expected


@pytest.mark.parametrize(
    ("messages", "value"),
    [
        ([f"is {B} online?", "how many modems on their node are down?"], 1),
        ([f"how is {A} doing?", "which node is he on?", "what's his SNR?"], 22),
        (["which modems on NORTH1 are offline?", "how many of those are online?"], 0),
        (["how many modems have SNR under 37?", "under 20"], 0),
        (["how many modems were offline at 12:05?", "and now?"], 2),
    ],
    ids=str,
)
def test_a_follow_up_on_state_keeps_its_subject(noc, messages, value):
    assert answered(noc.in_new_thread().say(*messages)).value == value


def test_a_cards_own_period_is_no_condition_of_the_next_question(noc):
    assert not noc.in_new_thread().say(f"how is {A} doing?", "what is its SNR?").interpretation.windows


def test_a_modem_that_is_down_by_a_line_alone_is_said_to_be(operator):
    load_polls(operator, [polled(NOW - timedelta(minutes=10), mac) for mac in (A, B)])
    operator.ingest([syslog("2026-11-04T12:55", A, T4)])
    answer = operator.ask("who is offline?")
    assert modems(answer) == [A]
    assert any("logged after the last poll: 1 modem" in note for note in answer.notes)


def test_levels_are_split_by_the_polled_channel(noc, operator):
    levels = [(A, 1, 36), (A, 2, 24), (B, 1, 38), (B, 2, 26)]
    rows = [f"{NOW.isoformat()},{mac},{channel},{snr}" for mac, channel, snr in levels]
    operator.ingest(["Poll Time,MAC Address,US Channel,US SNR (dB)", *rows], "channels.csv")
    assert [[*row.values()] for row in answered(operator.ask("average SNR by channel")).rows] == [["1", 37], ["2", 25]]
    assert operator.count("average SNR on channel 2") == 25
    assert noc.ask("average SNR by channel").status == "declined"


@pytest.mark.parametrize(
    ("thread", "plain"),
    [
        ("who's off on NORTH1", "who is offline on NORTH1"),
        ("which modems have been off for over 30 minutes", "modems down for more than 30 minutes"),
        ("how many modems still up on NORTH1", "how many modems are online on NORTH1"),
        (f"is {B} back on yet?", f"is {B} online?"),
        (f"{B} status, online or offline?", f"is {B} online?"),
        ("how many nodes have zero offline modems", "how many nodes have no offline modems"),
        ("which nodes are fully up", "which nodes have every modem online"),
        ("offline percentage for Arris", "what percent of Arris modems are offline"),
        (f"SNR for {A}, latest", f"what is the SNR of {A}"),
        ("how many modems are online >> what percent of NORTH1 is offline", "what percent of NORTH1 is offline"),
        ("SNR averages for NORTH1 and SOUTH1", "average SNR by node on NORTH1 and SOUTH1"),
        ("average SNR on NORTH1 >> which modems there are under 30", "modems on NORTH1 with SNR under 30"),
        ("down count on the NORTH nodes", "how many modems on NORTH1 are offline"),
        ("how many modems are in the state online(pt)", "how many modems are online(pt)"),
        ("how many modems have SNR below 30 >> and below 22.5?", "how many modems have SNR below 22.5"),
        (f"what is {A} transmitting at?", f"what is the transmit power of {A}"),
        (f"is {A} online >> which node >> is that modem connected at the moment?", f"is {A} online"),
        ("NORTH1 up?", "is NORTH1 up?"),
        ("Is NORTH1 fully in service? Please list any modems that are not.", "who is offline on NORTH1"),
        ("are the Arris modems all up? tell me who's not", "which Arris modems are offline"),
        (f"status of {A}: online/offline?", f"is {A} online"),
        ("how many modems are online on NORTH1 >> as a percent of the node", "what percent of NORTH1 is online"),
        ("how many modems have been offline 3 hours or longer", "how many modems are offline for at least 3 hours"),
        (f"what is the present SNR of {A}", f"what is the SNR of {A}"),
        (f"could you check {A}? her modem's health", f"how is {A} doing"),
        (f"{A} is blinking. their issue or the network's", f"how is {A} doing"),
        (f"how is {B} doing >> when did we lose them?", f"when did {B} go down"),
        (f"SNR of {A} >> the average SNR for the whole node", "average SNR on NORTH1"),
        (f"lowest SNR of {A} in the last 6 hours >> its T3s day by day", f"T3s by day for {A}"),
        ("which modems had T3s >> how many are online >> and how many T4s today?", "how many T4s today"),
        ("how many modems do we have up, plant-wide", "how many modems are online"),
        ("number of customers out?", "how many modems are offline"),
        (f'from tier 1: "MAC {A}, no sync, swapped the jumper". customer side or network side?', f"how is {A} doing"),
        ("on NORTH1 today. which modems are out of spec right now", "which modems on NORTH1 are out of spec"),
        (f"how is {B} doing >> when did hers go out", f"when did {B} go down"),
        ("how many modems are on NORTH1, online or not", "how many modems are on NORTH1"),
        ("average SNR on SOUTH1 >> now each of the NORTH nodes", "average SNR on NORTH1 by node"),
        ("how many modems are down >> per node >> who's the one in NORTH1", "who is offline on NORTH1"),
        ("total online", "how many modems are online"),
        (f"can't ping {A}, is the modem even up?", f"is {A} online"),
        ("outside 12 Alder St, what is the SNR", f"what is the SNR of {A}"),
        (f"T3s on {A} today >> current SNR?", f"what is the SNR of {A}"),
        (f"SNR of {A} >> its T3s by day", f"T3s on {A} by day"),
        ("average tx power on NORTH1 >> who is above 50 there", "modems on NORTH1 with tx power above 50"),
        ("is everybody up on Alder St? list anyone who isn't", "offline modems on Alder St"),
        (f"{A} keeps calling. their wiring or our lines?", f"how is {A} doing"),
        (f'{A} / "gaming lag in the evenings" / home or plant?', f"how is {A} doing"),
        ("average SNR by node >> now tx power", "average tx power by node"),
        ("minimum SNR on NORTH1 today >> tx power rather than SNR", "minimum tx power on NORTH1 today"),
        (f"SNR of {A} today >> when was its most recent T3", f"when was the last T3 on {A}"),
        (f"is {A} online >> faults on it by type", f"faults on {A} by type"),
        (f"is {A} a business customer? what tier", f"what is the tier of {A}"),
        (f"is {A} online >> what's the modem's IP", f"what is the IP of {A}"),
        (f"{A} is slow. a home issue, a plant issue, or nothing?", f"how is {A} doing"),
        ("account 8100200301 wants to cancel. whose side is the problem on?", f"how is {A} doing"),
        ("12 Alder St says email is slow. is anything wrong with her connection?", f"how is {A} doing"),
        (f"does {A} wibble? >> is it online", f"is {A} online"),
        ("does 14 Alder St wibble? >> how many T4s did it have", f"how many T4s on {B}"),
        ("how many are online >> per node >> and the offline ones, per node", "offline modems per node"),
        ("how many are online >> and the ones that are down, per vendor", "offline modems per vendor"),
        (
            f"how is {A} doing >> how many neighbours on that node are online",
            f"how many modems on NORTH1 except {A} are online",
        ),
        (f"diagnose {A}", f"how is {A} doing"),
        ("of the modems with T3s, how many are down as we speak?", "how many modems with T3s are offline"),
        (f"is {B} working?", f"is {B} online"),
        ("14 Alder St. Does her modem show as connected?", f"is {B} online"),
        (f"has {B} come back online yet?", f"is {B} online"),
        (f"is {B} back up after yesterday?", f"is {B} online"),
        ("total up right now", "how many modems are online"),
        ("bridge is starting, total modems down on NORTH1?", "how many modems are offline on NORTH1"),
        ("top 2 modems by T3s >> is the first one a home problem or ours?", f"how is {A} doing"),
        ("how many modems have tx power above 40 >> which are over 50", "list modems with tx power above 50"),
        ("give me the modems that need a truck roll", "who needs a truck"),
        (f"SNR of {A} >> T4s on his modem?", f"T4s on {A}"),
        (f"levels check, {A}, SNR", f"what is the SNR of {A}"),
        ("is NORTH1 ok or is someone down", "is NORTH1 up"),
        ("how many modems are out of spec on SNR", "how many modems have low SNR"),
        ("offline modems per node >> which modem is the one in NORTH1", "who is offline on NORTH1"),
        (
            f"how is {A} doing >> how many other nodes besides NORTH1 have modems offline?",
            "how many nodes except NORTH1 have modems offline",
        ),
        ("modems down per node", "offline modems per node"),
        ("how many up on NORTH1", "how many modems are online on NORTH1"),
        ("quick headcount before standup: modems online?", "how many modems are online"),
        ("man at 14 Alder St has no internet. do you see his modem as up?", f"is {B} online"),
        (f"{B} is still out, the neighbours came back last night. is it up?", f"is {B} online"),
        (f"status check on {B}, online?", f"is {B} online"),
        ("NORTH1 status pls, is it up?", "is NORTH1 up"),
        ("average SNR on SOUTH1 >> show that for each of the NORTH nodes", "average SNR on NORTH1 by node"),
        (
            "how many modems on NORTH1 are down >> as a percentage of that node's modems",
            "what percent of NORTH1 is offline",
        ),
        (f"which node is {A} on >> what percent of that node is online", "what percent of NORTH1 is online"),
        (f"which node is {A} on >> how many are offline on it", "how many modems are offline on NORTH1"),
        ("anything on NORTH1 with levels out of spec?", "which modems on NORTH1 are out of spec"),
        ("who has SNR worse than 30", "who has SNR below 30"),
        (f"lowest SNR {A} reported today", f"lowest SNR of {A} today"),
        (f"average SNR of {A} today >> and its lowest", f"minimum SNR of {A} today"),
        ("average SNR on NORTH1 >> what was the lowest reading there today", "minimum SNR on NORTH1 today"),
        ("how many modems have tx power above 40 >> make that 50, and list them", "list modems with tx power above 50"),
        ("how many modems have SNR below 30 >> below -1?", "how many modems have SNR below -1"),
        ("how many modems have SNR below 30 at the latest reading", "how many modems have SNR below 30"),
        ("who has been offline for over 2 hours >> make it 30 minutes", "who has been offline for over 30 minutes"),
        (f'{B} says it has been out "forever". when did it go offline', f"since when is {B} offline"),
        ("how many offline if you don't count the SOUTH nodes", "how many modems are offline except on SOUTH1"),
        (f"is {B} online >> who's offline on that node, all of them", "who is offline on NORTH1"),
        (f"the modem {B}, it is connected or no?", f"is {B} online"),
        (
            "who dropped in the last 2 hours and is still offline",
            "who went offline in the last 2 hours and is still offline",
        ),
        ("who has SNR of 30 or worse", "who has SNR of at most 30"),
        ("who has SNR of 37 dB or better", "who has SNR of at least 37"),
        ("who has tx power of 50 or worse", "who has tx power of at least 50"),
        (f"what is the SNR of {A} >> what was the lowest today", f"minimum SNR of {A} today"),
        (f"lowest SNR of {A} today >> and what is it now", f"what is the SNR of {A}"),
        (f"how many T3s did {A} have today >> SNR there?", f"what is the SNR of {A}"),
        (f"{B} - modem on or off?", f"is {B} online"),
        (f"how is {B} >> when did we lose that modem", f"since when is {B} offline"),
        ("top 2 modems by T3s >> is the top one online", f"is {A} online"),
        ("NORTH1 status check, anyone offline on it?", "who is offline on NORTH1"),
        ("which nodes have nobody offline", "which nodes have no offline modems"),
        ("which nodes have offline modems, with counts", "offline modems by node"),
        (f"how is {A} doing >> where do I send the tech", f"where does {A} live"),
        (f"is {B} online >> put a one day credit on her account >> what is its vendor", f"what is the vendor of {B}"),
    ],
)
def test_other_words_ask_the_same(noc, thread, plain):
    asked, meant = reads_as(noc, thread, plain)
    assert asked == meant


def test_not_in_an_online_state_is_offline(noc):
    assert modems(noc.ask("which modems are not in an online state")) == [B, C]


def test_two_moments_in_one_question_are_asked_about(noc):
    assert noc.ask("anyone who was offline at 12:20 and is online now? how many").status == "clarify"


def test_an_order_to_change_a_level_does_not_show_it(noc):
    assert noc.ask(f"reduce the tx power of {A}").status == "declined"


def test_a_look_up_after_a_ranking_is_of_the_ranked_modems(noc):
    answer = noc.in_new_thread().say("which modem on NORTH1 has the lowest SNR", "address?")
    assert column(answer, "Address") == ["12 Alder St"]


def test_nodes_are_picked_by_how_many_such_modems_they_have_but_not_by_how_few(noc):
    assert column(noc.ask("which nodes have at least 1 offline modems"), "rpd") == column(
        noc.ask("which nodes have offline modems"), "rpd"
    )
    assert column(noc.ask("which nodes have more than 2 offline modems"), "rpd") == []
    assert noc.ask("which nodes have fewer than 2 offline modems").status == "clarify"
