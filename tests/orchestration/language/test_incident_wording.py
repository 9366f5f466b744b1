"""A town with three outages in the week. "Now" is Wednesday 13:00.

| RPD   | Began     | Minutes | Modems           |
|-------|-----------|---------|------------------|
| NODE2 | Mon 13:00 | 180     | 20               |
| NODE7 | Tue 11:00 | 120     | 15               |
| NODE2 | Wed 07:00 | 60      | 12, one not back |
"""

import pytest

from benchmarks.accuracy.truth import NOW
from tests.orchestration.language.replies import answered, clock, modems, reads_as, table
from tests.support.operator import Operator
from tests.support.town import DAY, HOUR, MINUTE, Town, burst, inventory, on, quiet
from tools.query.model import Diagnosis, form_of
from tools.simulator import happenings as says

MONDAY, TUESDAY, WEDNESDAY = "Mon 13:00", "Tue 11:00", "Wed 07:00"
CUSTOMER_MINUTES = 180 * 20 + 120 * 15 + 60 * 12


def outage(hit, start, length, still_down=0):
    back = hit[: len(hit) - still_down]
    return [
        *burst(hit, [says.SYNC_LOSS, says.T4], start, 4 * MINUTE),
        *burst(back, [says.ONLINE], start + length, 0 * HOUR),
    ]


@pytest.fixture(scope="module")
def noc(service, tmp_path_factory):
    town = Town(Operator(service, "incident-wording", tmp_path_factory.mktemp("outages")))
    town.logs(
        quiet(),
        outage(on(2), NOW - 2 * DAY, 3 * HOUR),
        outage(on(7, each=15), NOW - 26 * HOUR, 2 * HOUR),
        outage(on(2, each=12), NOW - 6 * HOUR, HOUR, still_down=1),
    )
    return town.loads(inventory()).operator


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("how many outages this week?", 3),
        ("how many outages on NODE2 this week?", 2),
        ("how many power outages?", 0),
        ("how many modems had outages?", 20 + 15),
        ("how many modems were hit by the last outage on NODE2?", 12),
        ("how long did the outage on NODE7 last?", 120),
        ("how many modems went down in the NODE7 outage?", 15),
        ("downtime on NODE2 this week", 180 + 60),
        ("average length of a finished outage on NODE7", 120),
        ("median time to repair", 120),
        ("how many modems had more than 1 outage this week?", 12),
        ("how many nodes had no outages this week?", 10),
        ("MTTR this week", (180 + 120 + 60) / 3),
        ("customer minutes lost this week", CUSTOMER_MINUTES),
        ("availability this week", 100 - 100 * CUSTOMER_MINUTES / (240 * 61 * 60)),
    ],
)
def test_incidents_give_numbers(noc, question, value):
    assert noc.count(question) == pytest.approx(value, abs=0.001)


@pytest.mark.parametrize(
    ("question", "moment"),
    [
        ("when was the last outage on NODE7?", TUESDAY),
        ("when did the last outage on NODE2 start?", WEDNESDAY),
        ("when did the last outage on NODE2 clear?", "Wed 08:00"),
        ("when was the first outage on NODE2?", MONDAY),
        ("when did Tuesday's outage end?", "Tue 13:00"),
        ("when was the outage on NODE7 resolved?", "Tue 13:00"),
    ],
)
def test_when_looks_back_through_the_whole_history(noc, question, moment):
    assert clock(answered(noc.ask(question)).at) == moment


@pytest.mark.parametrize(
    ("messages", "starts"),
    [
        (["what was the longest outage this week?"], {MONDAY}),
        (["which outage took down the most modems this week?"], {MONDAY}),
        (["outages longer than 90 minutes this week"], {MONDAY, TUESDAY}),
        (["when was the last outage on NODE5?"], set()),
        (["what happened today?", "has it happened before?"], {MONDAY}),
    ],
)
def test_incidents_are_chosen(noc, messages, starts):
    assert {clock(one["start"]) for one in answered(noc.in_new_thread().say(*messages)).incidents} == starts


@pytest.mark.parametrize("question", ["incidents by node", "outages by node this week"])
def test_incidents_are_split(noc, question):
    assert table(noc.ask(question), "rpd", "count") == [("NODE2", 2), ("NODE7", 1)]


def test_nodes_are_chosen_by_their_number_of_outages(noc):
    assert noc.names("which nodes had more than 1 outage this week?") == ["NODE2"]


@pytest.mark.parametrize(
    ("follow_ups", "value"),
    [
        (["how many modems did it get?"], 20),
        (["how many minutes did that drag on?"], 180),
        (["how long did it last?", "how many outages has that node had overall?"], 2),
    ],
    ids=str,
)
def test_a_follow_up_is_about_the_incident_until_it_says_otherwise(noc, follow_ups, value):
    assert answered(noc.in_new_thread().say("what happened on Monday?", *follow_ups)).value == value


def test_follow_ups_are_about_the_modems_of_the_incident(noc):
    assert modems(noc.in_new_thread().say("what happened today?", "who is not back?")) == [on(2)[11].mac]
    shared = noc.in_new_thread().say("what happened today?", "what do they have in common?")
    assert shared.headline.startswith("All 12 modems are on RPD `NODE2`")


@pytest.mark.parametrize("question", ["who needs a truck?", "repeat offenders"])
def test_the_repair_list_is_asked_for_in_a_dispatchers_words(noc, question):
    assert form_of(answered(noc.ask(question)).interpretation) is Diagnosis.REPAIRS


@pytest.mark.parametrize(
    ("messages", "value"),
    [
        (["how many T4s during the last outage on NODE2?"], 12),
        (["how many modems lost sync in Monday's outage?"], 20),
        (["how many T4s in the hour before the outage on NODE7?"], 0),
        (["longest incident in minutes"], 180),
        (["total minutes of outage on NODE2"], 240),
        (["what happened on Tuesday?", "start time?", "how big was it, in modems"], 15),
        (["what was the duration of the outage on NODE7?"], 120),
        (["how many outages lasted over an hour?"], 2),
        (["what happened on Monday?", "how many customers lost service?"], 20),
        (["what happened on Monday?", "what is that in customer minutes?"], 180 * 20),
        (["what happened today?", "how many modems are not back?"], 1),
        (["what happened today?", "who is still down?", "how many were affected?"], 12),
        (["what happened on Tuesday?", "has it happened before?", "how many modems were hit?"], 15),
        (["what happened this week?", "which was the worst?", "how many subs were in that one?"], 20),
    ],
    ids=str,
)
def test_an_incident_is_found_from_its_description(noc, messages, value):
    assert answered(noc.in_new_thread().say(*messages)).value == value


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("who was hit by Tuesday's outage?", 15),
        ("who went down in Monday's outage?", 20),
        ("who was hit by the last outage?", 12),
        ("who is not back from today's outage?", 1),
        ("who's still down from the last NODE2 outage?", 1),
    ],
)
def test_the_modems_of_a_described_incident_are_listed(noc, message, number):
    assert len(modems(noc.in_new_thread().say(message))) == number


def test_a_description_that_fits_two_incidents_is_asked_about(noc):
    assert noc.ask("how many T4s during the outage on NODE2?").choices == ["the last one", "the first one"]


@pytest.mark.parametrize(
    ("question", "moment"),
    [
        ("when did NODE7 go down yesterday?", TUESDAY),
        ("when did NODE7 come back up yesterday?", "Tue 13:00"),
        ("at what hour did the outage on NODE7 start?", TUESDAY),
        ("what time did service come back on NODE7?", "Tue 13:00"),
        ("the outage on Tuesday, what time did it end?", "Tue 13:00"),
    ],
)
def test_a_node_that_goes_down_has_an_outage(noc, question, moment):
    assert clock(answered(noc.ask(question)).at) == moment


@pytest.mark.parametrize(
    ("thread", "value"),
    [
        ("how many outages ran longer than 100 minutes", 2),
        ("how many outages were restored in under 2 hours", 1),
        ("how many outages took out more than 14 modems", 2),
        ("how many incidents have been closed out", 3),
        ("have we had any outages? number only", 3),
        ("n outages this week", 3),
        ("how long did the very first outage on NODE2 last", 180),
        ("the longest outage on NODE2 >> total duration", 180),
        ("the longest outage on NODE2 >> how many customers were without service", 20),
        ("the longest outage on NODE2 >> modems affected?", 20),
        ("any incidents on NODE7? >> and how many outages on NODE2?", 2),
        ("how many outages on NODE2 >> how long was our shortest outage? just its length", 60),
        ("NODE2 on Monday - how many minutes did that outage run?", 180),
        ("the outage on Tuesday, how many modems were caught in it", 15),
        ("total outage minutes on NODE2", 240),
        ("in minutes, how long was the longest outage", 180),
        ("how many outages on NODE2 >> how many of those are still open", 0),
        ("outages on NODE2 this week >> and the customer minutes lost to those?", 180 * 20 + 60 * 12),
    ],
)
def test_more_ways_to_count_them(noc, thread, value):
    assert answered(noc.in_new_thread().say(*thread.split(" >> "))).value == value


@pytest.mark.parametrize(
    "message",
    [
        "a few customers say uploads were awful on Tuesday. Was there an incident?",
        "the night shift left a note: 'something on Tuesday around 11am'. what was it?",
        "I'm writing the post-mortem for Tuesday. Remind me what the incident was.",
        "what happened on Tuesday? >> what kind of problem was it",
    ],
)
def test_a_story_lends_its_time_to_the_question_of_what_happened(noc, message):
    answer = answered(noc.in_new_thread().say(*message.split(" >> ")))
    assert [incident["entity"] for incident in answer.incidents] == ["NODE7"]


@pytest.mark.parametrize(
    ("thread", "plain"),
    [
        ("where was the outage that hit the most modems", "which outage hit the most modems"),
        ("how many incidents were caused by an outage", "how many outages"),
        ("the regulator wants the start time of Tuesday's outage.", "when did Tuesday's outage start"),
        ("when did NODE7 come back after Tuesday's outage", "when did Tuesday's outage on NODE7 end"),
        ("MTTR for NODE2 >> and for all incidents plant-wide?", "what is the MTTR"),
        (
            "how many outages lasted longer than 150 minutes >> and longer than 90 minutes?",
            "count outages longer than 90 minutes",
        ),
        ("summarise Tuesday's outage on NODE7 as ticket text", "write a ticket for Tuesday's outage on NODE7"),
    ],
)
def test_other_words_ask_the_same(noc, thread, plain):
    asked, meant = reads_as(noc, thread, plain)
    assert asked == meant


@pytest.mark.parametrize("follow_up", ["on which nodes", "which nodes were they on"])
def test_after_a_count_of_incidents_the_nodes_are_theirs(noc, follow_up):
    answer = noc.in_new_thread().say("how many incidents on Tuesday?", follow_up)
    assert answer.headline == "1 incident touched 1 RPD: `NODE7`."


def test_and_come_back_asks_for_the_end(noc):
    assert clock(noc.in_new_thread().say("when did NODE7 go down on Tuesday?", "and come back?").at) == "Tue 13:00"


@pytest.mark.parametrize(
    ("thread", "plain"),
    [
        ("availability this week >> per node", "availability by node this week"),
        ("what happened on NODE2 today >> T4s per hour there", "T4s on NODE2 per hour today"),
    ],
)
def test_a_split_after_a_finding_is_of_what_it_names(noc, thread, plain):
    split, meant = noc.in_new_thread().say(*thread.split(" >> ")), noc.ask(plain)
    assert answered(split).rows == meant.rows != []
