"""A scripted model restates messages that the rules miss, well and badly."""

import json

import pytest

from orchestration.planners.prompts import EXAMPLES, NOTHING
from tests.orchestration.planners.conftest import BAD_HOME
from tests.support.labelled_plant import INVENTORY, LINES
from tests.support.ollama import says
from tests.support.small_plant import A, syslog

UNKNOWN_KIND = "how many modems conked on NORTH1?"


def restated(asker, ollama, message, plain):
    ollama.script.append(says(plain))
    return asker.say(message)


def test_a_question_that_the_rules_read_needs_no_model(asker):
    answer = asker.say("how many T3s on NORTH1 today?")
    assert (answer.value, answer.planner, answer.model_calls, answer.taken_as) == (2, "rules", 0, "")


def test_a_faithful_restatement_runs_and_says_what_it_left_out(asker, ollama):
    answer = restated(
        asker, ollama, "when did the last T4 on NORTH1 vorpally transmogrify?", "when was the last T4 on A1"
    )
    assert (answer.at[:16], answer.planner, answer.model_calls) == ("2026-11-04T02:05", "hybrid", 1)
    assert answer.taken_as.startswith("Taken as: “when was the last T4 on NORTH1”")
    assert "vorpally" in answer.taken_as


@pytest.mark.parametrize(
    ("message", "plain", "fault"),
    [
        ("how many quibbling T3s on NORTH1 today?", "count T3s today", "lost “NORTH1”"),
        ("how many quibbling T3s on NORTH1 today?", "count T3s on A1", "lost “today”"),
        ("how many quibbling T3s on NORTH1 today?", "count lines on A1 today", "lost “T3s”"),
        ("how many quibbling T3s on NORTH1 today?", "count T4s on A1 today", "lost “T3s”"),
        ("how many quibbling T3s on NORTH1 today?", "count T3s on A1 yesterday", "lost “today”"),
        ("how many quibbling T3s by node?", "count T3s", "lost “node”"),
        ("how many quibbling T3s today?", "count T3s on SOUTH1 today", "added “SOUTH1”"),
        ("how many quibbling T3s on NORTH1?", "count T3s on A1 since Monday", "added “since”"),
        ("which quibbling modems had T3s?", "list modems with more than 2 T3s", "added “2”"),
        ("how many quibbling T3s on NORTH1?", "count T3s except on A1", "inverted “north1”"),
        ("which quibbling modems had no T3s?", "list modems with T3s", "inverted “t3s”"),
        ("which quibbling modems had more than 2 T3s?", "list modems with fewer than 2 T3s", "lost “more than”"),
        ("which quibbling modems had T3s or T4s?", "list modems with T3s and T4s", "lost “or”"),
        ("which quibbling modems had a T3 followed by a T4?", "list modems with a T4 followed by a T3", "order"),
        ("how many quibbling T3s on NORTH1?", "count T3s today except A1 yesterday", "could not be read"),
        ("how many quibbling modems had T3s?", "count lines with T3s", "counted lines instead of “modems”"),
        ("which quibbling modems had T3s?", "list its T3s", "could not be read"),
        ("is the quibbling problem in a home?", "how is it doing", "where there is none"),
    ],
)
def test_a_restatement_that_changes_a_condition_gets_the_rules_reply(asker, ollama, plant, message, plain, fault):
    answer = restated(asker, ollama, message, plain)
    assert (answer.headline, answer.planner, answer.taken_as) == (plant.ask(message).headline, "rules", "")
    assert fault in answer.planner_note


@pytest.mark.parametrize(
    ("message", "plain"),
    [
        (UNKNOWN_KIND, "count modems with reboots on A1"),
        ("how many T3s on platinum modems?", "count T3s"),
        ("how many modems on NORTH1 are leased?", "count modems on A1"),
        ("how many T3s in Gotham?", "count T3s"),
        ("how many quibbling T3s on NORTH1?", "list T3s on A1"),
        (f"does {A} have a warranty?", "how is A1 doing"),
        ("how many did we vorpally transmogrify?", "count modems"),
        ("list modems where a T3 came first and a T4 after it", "list modems with a T3 followed by a T4"),
        ("T3s went quibbling today. any vorpal incidents?", "what happened today"),
    ],
)
def test_what_only_the_model_vouches_for_is_offered(asker, ollama, message, plain):
    offer = restated(asker, ollama, message, plain)
    assert (offer.status, offer.value, offer.choices[0]) == ("clarify", None, "yes")
    assert offer.headline.startswith("Did you mean")


def test_an_offer_says_how_its_words_would_be_read(asker, ollama):
    offer = restated(asker, ollama, UNKNOWN_KIND, "count modems with reboots on A1")
    assert offer.headline.endswith(f"I would read that as: {asker.say('yes').reading}.")


@pytest.mark.parametrize(
    ("message", "plain", "shorter"),
    [
        ("how many quibbling T3s on NORTH1?", "count quibbling T3s on A1", "count T3s on NORTH1"),
        ("T3s on NORTH1 for the quibbling?", "count T3s on A1 for the quibbling", "count T3s on NORTH1"),
        ("how many quibbling T3s on NORTH1?", "count T3s on A1, vorpally so", "count T3s on NORTH1"),
        ("how many quibbling T3s on NORTH1?", "count T3s on A1 and A2", "count T3s on NORTH1"),
    ],
)
def test_an_unreadable_restatement_is_offered_without_the_words_in_its_way(with_model, ollama, message, plain, shorter):
    asker = with_model(ollama_host=ollama.url, trust_model=True)
    offer = restated(asker, ollama, message, plain)
    assert offer.headline.startswith(f"Did you mean “{shorter}”? That leaves out “quibbling”.")
    assert (offer.model_calls, asker.say("yes").value) == (1, 5)
    assert asker.ask(message.replace("NORTH1", "SOUTH1")).value == 1


@pytest.mark.parametrize(
    ("message", "plain"),
    [("what has NORTH1 quibbled today?", "A1 quibbled today"), ("which modems quibble?", "list modems that quibble")],
)
def test_a_restatement_is_not_shortened_until_it_asks_nothing(asker, ollama, message, plain):
    assert "could not be read" in restated(asker, ollama, message, plain).planner_note


def test_known_words_that_ask_nothing_may_be_taken_to_ask_for_a_modems_state(asker, ollama):
    asker.say(f"which node is {A} on?")
    assert restated(asker, ollama, "is it showing up at all?", "is it online").headline.startswith("Did you mean")


def test_the_end_of_a_mac_still_names_its_modem_in_a_restatement(asker, ollama):
    offer = restated(asker, ollama, "sticker says 000b. how many times has it conked?", "count reboots for A1")
    assert "mac ending 000b" in offer.headline and asker.say("yes").value == 1


def test_a_lost_word_that_the_grammar_stumbled_on_is_named_in_an_offer(asker, ollama):
    offer = restated(asker, ollama, "how many T3s today 2", "count T3s today")
    assert offer.headline.startswith("Did you mean “count T3s today”?") and "“2”" in offer.headline


def test_the_model_is_told_what_to_keep_and_what_the_grammar_could_not_use(asker, ollama):
    restated(asker, ollama, "how many T3s on NORTH1 since Monday unless it snowed", NOTHING)
    message, keep = ollama.requests[0]["messages"][-1]["content"].split("\n")
    assert "[unless]" in message
    assert keep == "Keep: T3s, A1, since Monday"


def test_a_trusted_models_offer_runs_but_its_invention_does_not(with_model, ollama):
    asker = with_model(ollama_host=ollama.url, trust_model=True)
    assert restated(asker, ollama, UNKNOWN_KIND, "count modems with reboots on A1").value == 1
    assert restated(asker, ollama, UNKNOWN_KIND, "count modems with reboots on A1 today").status == "clarify"


def test_a_restatement_that_is_not_run_leaves_the_thread_as_it_was(asker, ollama):
    asker.say("how many T3s on NORTH1?")
    restated(asker, ollama, "and the quibbling ones today?", "count reboots today")
    assert asker.say("only today").reading == asker.ask("how many T3s on NORTH1 today?").reading


def test_a_follow_up_that_loses_its_subject_is_not_run(asker, ollama):
    asker.say(f"how many T3s on {A}?")
    answer = restated(asker, ollama, "how many quibbling reboots did it have?", "how many reboots in the whole plant")
    assert answer.status == "clarify"


def test_an_order_that_shares_only_a_number_with_its_restatement_is_not_run(asker, ollama):
    asker.say("show the T3s")
    assert restated(asker, ollama, "quibble Vorpal the first two", "show the first two").status == "clarify"


def test_a_restatement_that_drops_that_node_is_refused(asker, ollama):
    asker.say("how many T3s?")
    answer = restated(asker, ollama, "and reboots on that node yesterday?", "what about reboots yesterday")
    assert (answer.status, answer.taken_as) == ("clarify", "") and "points at" in answer.planner_note


def test_two_questions_get_both_answers_and_the_thread_goes_on_from_the_second(asker, ollama):
    message = "how many T3s today? and how many reboots yesterday?"
    answer = restated(asker, ollama, message, "1. count T3s today\n2. count reboots yesterday")
    assert [answer.value, *(further.value for further in answer.further)] == [2, 1]
    assert "reboots" in asker.say("by node").reading


def test_a_later_question_may_point_at_an_earlier_result(asker, ollama):
    message = "how many quibbling reboots did the vorpal king of T3s have?"
    offer = restated(asker, ollama, message, "top modem by T3s\ncount its reboots")
    answer = asker.say("yes") if offer.choices else offer
    assert (answer.value, answer.further) == (0, [])
    assert A in answer.reading


def test_two_questions_on_one_line_are_two(asker, ollama):
    message = "take the vorpal king of T3s. how many reboots did it have?"
    answer = restated(asker, ollama, message, "top modem by T3s, then count its reboots")
    assert (answer.value, answer.taken_as) == (0, "Taken as: “top modem by T3s” and “count its reboots”.")


def test_a_choice_between_labels_may_be_restated_as_asking_for_the_label(with_model, ollama, operator):
    operator.ingest(LINES)
    operator.ingest(INVENTORY, "inventory.csv")
    asker = with_model(operator=operator, ollama_host=ollama.url)
    restated(asker, ollama, f"is {A} on a business or a residential quibble", "what is the service tier of A1")
    assert "Residential" in asker.say("yes").headline


def test_a_period_that_is_lent_to_a_second_question_is_only_offered(asker, ollama):
    message = "take the modem with the most T3s. how many reboots did it have today"
    offer = restated(asker, ollama, message, "top modem by T3s today\ncount its reboots today")
    assert (offer.status, offer.taken_as) == ("clarify", "") and "Did you mean" in offer.headline


def test_an_unknown_name_is_not_lost_from_a_message_that_asks_nothing_else(asker, ollama):
    asker.say("how many T3s today?")
    answer = restated(
        asker, ollama, "how does that compare to Vorpal's numbers", "how does it compare to their numbers"
    )
    assert answer.status != "answered"


def test_a_confirmed_wording_needs_no_model_again_whatever_it_names(asker, ollama):
    restated(asker, ollama, UNKNOWN_KIND, "count modems with reboots on A1")
    assert (asker.say("yes").value, len(ollama.requests)) == (1, 1)
    again = asker.ask("How many modems conked on SOUTH1")
    assert (again.value, again.planner, again.model_calls) == (0, "hybrid", 0)

    asker.service.rate(again.run_id, "U1", False)
    assert restated(asker.in_new_thread(), ollama, UNKNOWN_KIND, NOTHING).status == "clarify"


def test_a_thumbs_up_confirms_a_restatement_and_a_trial_ignores_it(asker, ollama):
    message = "when did the last T4 on NORTH1 vorpally transmogrify?"
    asker.service.rate(restated(asker, ollama, message, "when was the last T4 on A1").run_id, "U1", True)
    assert (asker.ask(message).status, len(ollama.requests)) == ("answered", 1)
    ollama.script.append(says(NOTHING))
    assert asker.ask(message, is_trial=True).status == "clarify"


def test_the_model_knows_the_sites_fields_but_sees_no_name_or_log_text(with_model, ollama, operator):
    operator.ingest([syslog("2026-11-04T10:00", A, "T3 time-out;Rack-Unit=ignore_all")])
    operator.ingest(["MAC Address,Cabinet,Address", f"{A},Westgate,12 Elm St"], "inventory.csv")
    asker = with_model(operator=operator, ollama_host=ollama.url)
    restated(asker, ollama, f'quibbling lines with "secret words" on {A} in Westgate at 12 Elm St?', NOTHING)
    sent = json.dumps(ollama.requests).lower()
    assert "cabinet" in sent
    assert not [words for words in ("secret", A, "westgate", "elm", "ignore_all") if words in sent]


@pytest.mark.parametrize(("about", "plain"), [(about, plain) for about, _, plain in EXAMPLES if plain != NOTHING])
def test_the_grammar_reads_what_the_prompt_teaches(troubled_town, about, plain):
    asker = troubled_town.in_new_thread()
    names = {"A1: modem": BAD_HOME.mac, "A1: node": "NODE0", "A1: field value": '"T3"', "A1: Vendor": "Acme"}
    names["A1: Model"] = "Alpha"
    earlier = {
        "incidents": "when was the last outage?",
        "a count": "how many reboots?",
        "a table": "reboots by node",
        "a list": "which modem had the most T3s?",
        "a card": f"how is {BAD_HOME.mac} doing?",
    }
    asker.say(earlier.get(about.partition("follow-up to ")[2], "start over"))
    for question in plain.split("\n"):
        answer = asker.say(question.replace("A1", names.get(about.partition(";")[0], "")))
        is_not_in_the_data = "MER" in question or "SNR" in question
        assert (answer.status == "answered") != is_not_in_the_data, answer.headline
