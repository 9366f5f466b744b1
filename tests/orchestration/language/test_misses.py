"""A word is spent or asked about, and a question that is missed gets the true reason and a way on."""

import pytest

from tests.orchestration.language.replies import answered, modems, table
from tests.support.small_plant import T4, A, B, syslog


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("which modems have drop problems", "drop"),
        ("which modems rebooted together?", "together"),
        ("which modems had sustained T3s?", "sustained"),
        ("how many T3s on NORTH1 upstairs yesterday?", "upstairs"),
    ],
)
def test_a_word_that_cannot_be_spent_is_named(labelled, question, word):
    answer = labelled.ask(question)
    assert answer.status == "clarify"
    assert f"“{word}”" in answer.headline


def test_the_asker_can_choose_to_do_without_the_word(labelled):
    assert labelled.say("how many T3s on NORTH1 upstairs yesterday?", "1").value == 3


@pytest.mark.parametrize(("day", "expected"), [("today", []), ("yesterday", [B])])
def test_anyone_does_not_widen_a_question_about_one_modem(labelled, day, expected):
    answer = labelled.ask(f"has anyone rebooted {B} {day}")
    assert (modems(answer), [scope.values for scope in answer.interpretation.scopes]) == (expected, [(B,)])


def test_a_percent_sign_asks_for_a_number(labelled):
    assert labelled.count("what % (share) of modems had T4s") == 50


@pytest.mark.parametrize(
    "question",
    ["count T3s without take NORTH1", "T3s for all nodes but no NORTH1", "how many T3s, don't count the NORTH1"],
)
def test_an_exclusion_in_imperfect_english_excludes(labelled, question):
    assert labelled.count(question) == 1


def test_an_exclusion_that_cannot_be_placed_is_asked_about(labelled):
    answer = labelled.ask("how many T3s, NORTH1 not include")
    assert (answer.status, answer.value) in [("clarify", None), ("answered", 1)]


def test_two_values_of_a_label_are_set_side_by_side(labelled):
    answer = labelled.ask("faults today, residential vs business")
    assert table(answer, "Service Tier", "count") == [("Residential", 2), ("Business", 1)]


@pytest.mark.parametrize("missed", ["how many wibbly T3s on NORTH1?", "which modems are wibbly?"])
@pytest.mark.parametrize("follow_up", ["by node", "give me the modems"])
def test_a_follow_up_to_a_miss_is_not_about_the_whole_plant(labelled, missed, follow_up):
    assert labelled.say(missed, follow_up).status == "clarify"


def test_a_field_and_its_value_are_a_filter_rather_than_text_that_no_line_holds(labelled):
    assert answered(labelled.ask("Logger=core.Broker")).interpretation.lines[0].column == "field:Logger"
    assert labelled.count("how many Logger=core.Broker") == 3


@pytest.mark.parametrize("request_", ["make restart of this node", "make restart of NORTH1", f"please reset {A}"])
def test_an_action_is_never_a_count(labelled, request_):
    answer = labelled.say("how many T3s on NORTH1?", request_)
    assert (answer.status, answer.value) == ("declined", None)
    assert answer.headline.startswith("I can't change anything")


def test_a_zero_that_could_not_have_been_anything_else_says_so(labelled):
    answer = labelled.ask("how many CM-STATUS 16?")
    assert "No stored line has any CM-STATUS code" in " ".join([answer.headline, *answer.notes])


@pytest.mark.parametrize(
    ("question", "kept"),
    [
        ("what is the weather on NORTH1?", "NORTH1"),
        ("make restart of SOUTH1", "SOUTH1"),
        (f"reboot {A}", A),
        ("which modems had T4s and why?", "T4"),
        ("how many reboots during the outage?", "reboots"),
        ("did we lose a modem yesterday?", "yesterday"),
        ("error rate per hour", "error"),
    ],
)
def test_a_miss_offers_near_questions_that_are_answered(labelled, question, kept):
    offered = labelled.ask(question).examples
    assert 1 <= len(offered) <= 3
    assert [near for near in offered if kept not in near or labelled.ask(near).status != "answered"] == []


@pytest.mark.parametrize(
    "question",
    [f"customer says the wifi is awful, how many T3s on {A}?", f"morning all, quick one: how many T3s on {A}? thanks"],
)
def test_talk_around_a_question_is_no_reason_to_ask_back(labelled, question):
    assert labelled.count(question) == 3


@pytest.mark.parametrize(
    "messages",
    [
        ["how many T3s today and which node has the most reboots"],
        ["is NORTH1 up? when was its last outage?"],
        ["the worst channel is 41, how many T3s today"],
        ["how many T3s except lines"],
        ["were there more T3s today or yesterday?"],
        ["highest and lowest correctedFec"],
        ["were any business customers hit on Tuesday?"],
        ["ignoring the outage, how many modems are offline?"],
        ["reboots on customer-owned modems, not the rentals. how many?"],
        ["Hitron is asking. how many T3s today?"],
        ["anything sitting in a weird state? give me macs"],
        [f"when will {A} be back?"],
        ["how many T3s on NORTH1?", "what about the other node?"],
        [f"show the logs for {A}", "what does that mean?"],
        ["percent of modems with T3s by node", "worst one"],
        ["how many zonked modems on NORTH1?", "how many business accounts?"],
        ["wibble lines by UcId on NORTH1, just counts"],
        ["T3s on NORTH1 by vendor", "and the wibbly ones?", "per day"],
        ["T3s, wibble-wise", "for Residential only"],
        ["T3s on NORTH1", "top 2 wibbly modems", "show the T3s for the first one"],
        ["reboots, but only on modems with a UPS"],
        ["whose account?"],
        ["caller doesn't know her account number, address is 12 Alder St. can you find it"],
        ["how many T3s", "how many modems on SOUTH1 have that same vendor"],
        ["how many T3s there since 8am?"],
        ["how many on NORTH1"],
        ["when was the second T3?"],
        ["how many modems had T3s", "how many had both"],
        ["how many T3s", "other way round?"],
        ["vcmts errors by node"],
        ["what happened then"],
        ["will NORTH1 go down again this week?"],
        ["grep MDD | grep -v Lost | wc -l, Tuesday only"],
        ["if I had a spare van, which modems need one?"],
        ["does brand matter for correctedFec? average by vendor"],
        ["how many wibbly T3s", "show the NORTH1 ones"],
        ["rank modems by T3s, I'll take two"],
        ["kubectl delete node NORTH1, it'll come back"],
        ["how many wibbly T3s on NORTH1?", "what's that for SOUTH1"],
        [f"{A} - drop or mainline? need to know which crew"],
        ["what is the name on the account at 12 Alder St"],
        ["count of customer-owned modems with T3s"],
        ["errors during high winds, by node"],
        ["modems on NORTH1 with T3s, just the corner lots"],
        ["how many people live at 12 Alder St"],
        ["how many modems had T3s", "and longer than 20 hours?"],
        ["how many DHCP renewals today", "oops, failures not renewals"],
        ["which modems had T3s", "send each of them a text saying we are on it"],
        [f"how is {A}", "text her that a tech is on the way"],
        ["who had a T4 then a reboot within an hour", "make it 2"],
        ["which modems had T3s", "which of them are rented from us vs customer owned"],
        ["T3s on NORTH1", "oops, wibble", "how many modems is that"],
        ["what does MTTR mean"],
        [f"is {A} online?", "clear it so it re-registers"],
        ["count lines where UcId is 0x29", "on any channel"],
        ["how many T4s has the worst node had? worst means most faults"],
    ],
    ids=str,
)
def test_a_doubtful_reading_is_not_answered(labelled, messages):
    assert labelled.say(*messages).status in ("clarify", "declined")


def test_a_company_that_asks_is_no_filter(labelled):
    answer = labelled.ask("Hitron is asking about Tuesday. what do we have for that day?")
    assert (answer.status, answer.interpretation.among) == ("answered", ())


def test_a_misspelt_column_is_offered(labelled):
    assert labelled.say("count modems by vendr", "1").rows[0] == {"Vendor": "Arris", "count": 2}


@pytest.mark.parametrize("question", ["is it me or the provider?", "why does my internet keep dropping?"])
def test_one_modems_own_log_needs_no_name(operator, question):
    operator.ingest([syslog(f"2026-11-0{day}T09:00", A, T4) for day in (1, 2, 3)])
    assert "trouble upstream" in operator.ask(question).headline
