import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.knowledge import load_knowledge
from orchestration.language.lexicon import expand, meanings
from tests.support.small_plant import CPE_IP, A, B


def reading(answer):
    assert answer.status == "answered", answer.headline
    return (
        answer.reading.replace("`", "")
        .removesuffix(" · all stored data (America/New_York)")
        .removesuffix(" · latest known links")
    )


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("cm 0200.00AA.000A logs", f"show lines · modem {A}"),
        ("error logs for `02-00-00-aa-00-0a`", f"show lines · error-or-worse lines · modem {A}"),
        ("warnings on north1", "count events · warning lines · RPD NORTH1"),
        ("show notice and above", "show lines · notice-or-worse lines"),
        ("how many DHCP errors?", "count events · DHCP failures"),
        ("how many d h c p failures", "count events · DHCP failures"),
        ("hw many t-3 timouts", "count events · T3 timeouts"),
        ("how many modem reboots?", "count events · reboots"),
        ("how many rebooted?", "count modems · reboots"),
        ("how many T3s and T4s?", "count events · T3 timeouts or T4 timeouts"),
        ("how many modems had T3s and T4s?", "count modems · modems with T3 timeouts and T4 timeouts"),
        ("errors that aren't T3s, how many", "count events · error-or-worse lines other than T3 timeouts"),
        ("how many T3s, leaving out NORTH1?", "count events · T3 timeouts · not RPD NORTH1"),
        ("grep unicast maintenance on NORTH1", "show lines · events containing “unicast maintenance” · RPD NORTH1"),
        ("worst node", "top 1 RPD · faults"),
        ("biggest nodes", "top 10 RPDs by number of modems"),
        ("top5 cms t3", "top 5 modems · T3 timeouts"),
        ("most common fault", "top 1 kind · faults"),
        ("which node has the most modems with T3s?", "top 1 RPD by number of modems · T3 timeouts"),
        ("modems per node", "count modems by RPD"),
        ("how many T3s on the node that 10.9.0.2 is on?", "count events · T3 timeouts · RPD NORTH1"),
        (f"neighbours of {A}", f"list modems · RPD NORTH1 · not modem {A}"),
        (f"faults for {B} and {CPE_IP}", f"count events · faults · modems {A} and {B}"),
        (
            f"Hi! Ticket #48213, customer has called 3 times. Their IP is {CPE_IP}, which node?",
            f"list RPDs · CPE IP {CPE_IP}",
        ),
        (f"it has been down since Monday, show the logs for {A} pls :pray:", f"show lines · modem {A}"),
        ("modems with T3s that never actually rebooted", "list modems · modems with T3 timeouts and no reboots"),
        ("how many non-critical faults?", "count events · faults other than critical-or-worse lines"),
        ("compare T3s on NORTH1 and SOUTH1", "count events by RPD · T3 timeouts · RPDs NORTH1 and SOUTH1"),
        (f"is {A} on SOUTH1?", f"list RPDs · modem {A}"),
        ("how many nodes are concerned by T3s?", "count RPDs · T3 timeouts"),
        ("which of our nodes has the most modems?", "top 1 RPD by number of modems"),
        ("omw to north1, 10 min out. the 2 worst modems there", "top 2 modems · faults · RPD NORTH1"),
        ("modems with T4s and more than 2 T3s", "list modems · modems with T4 timeouts and more than 2 T3 timeouts"),
        ("any nodes that ain't had a reboot?", "list RPDs · RPDs with no reboots"),
        ("re audit QA-2026-114: count of T4s per RPD", "count events by RPD · T4 timeouts"),
        ("trot out the T4s on NORTH1", "show lines · T4 timeouts · RPD NORTH1"),
    ],
)
def test_how_a_question_is_read(plant, question, expected):
    assert reading(plant.ask(question)) == expected


@pytest.mark.parametrize(
    "question",
    [
        "how many business modems had T3s?",
        "how many T3s in the north region?",
        "which modems rebooted unexpectedly?",
        "which modems are broken on NORTH1?",
        "how many modems are fine?",
        "which modems on NORTH1 are down?",
        "top 5 modems by T3s, residential only",
        "top 5 modems by T3s, business accounts",
        "during the storm, how many T3s?",
        "how many T3s while it was snowing?",
        "how many T3s while we were splicing?",
        "which modems we swapped had T3s?",
        "which modems had frequent T3s?",
        "which modems had only T3s?",
        "which modems had more than 2 T3s per day?",
        "how many warnings and T3s?",
        "how many T3s on NORTH1 and T4s on SOUTH1?",
        "top modem on each node",
        "we had a storm last night. how many modems rebooted?",
        "only yesterday",
        "and NORTH1?",
        "wifi logs for NORTH1",
        "how many T3s between 1am and 3am that day?",
        "how many T3s during the maintenance window?",
        "during the night shift, how many T3s?",
        "which modems on the ticket had T3s?",
        "which modems in INC0048213 had T3s?",
        "which modems had 2 or more T3s within 10 minutes?",
        "which modems had more than 2 T3s or any T4?",
        "how many T3s between 7:00 and 9:00, hub time?",
        "how many rado failures?",
    ],
)
def test_a_possible_condition_is_never_dropped(plant, question):
    assert plant.ask(question).status in ("clarify", "declined")


@pytest.mark.parametrize(
    "question",
    [
        f"reboot {A}",
        f"can you move {A} to SOUTH1?",
        "what is the SNR on NORTH1?",
        "what's for lunch?",
        "average T3s per modem",
        "x" * 4001,
    ],
    ids=lambda question: question[:30],
)
def test_what_is_out_of_scope_is_declined_with_examples_that_work(plant, question):
    answer = plant.ask(question)
    assert answer.status == "declined"
    assert {plant.ask(example).status for example in answer.examples} == {"answered"}


def test_help_is_about_the_operators_own_plant(plant):
    assert f"how is {A} doing?" in plant.ask("help").examples


def test_an_unseen_identifier_is_never_a_zero_and_its_near_matches_can_be_chosen(plant):
    answer = plant.say("how many T3s on NORTH2?")
    assert (answer.status, answer.value, answer.choices) == ("not_found", None, ["RPD `NORTH1`"])
    assert plant.say("yes").value == 5


def test_an_address_that_is_only_mentioned_is_offered_as_text(operator):
    operator.ingest(["dump of 0e:11:22:33:44:55"])
    assert operator.say("logs for 0e11.2233.4455").status == "not_found"
    assert operator.say("1").total == 1


def test_a_corrected_typo_is_shown_and_a_real_word_is_never_corrected(plant):
    assert plant.ask("how many rebots?").notes == ["I read “rebots” as “reboots”."]
    assert plant.ask("how many robots?").status != "answered"


PHRASES = sorted(
    {
        " ".join(next(expand([phrase])))
        for _, entries in meanings(load_knowledge())
        for entry in entries
        for phrase in entry.split(",")[:2]
    }
)
COMMON = [
    "how many",
    "which",
    "top",
    "show",
    "modems",
    "node",
    "T3s",
    "errors",
    "on",
    "not",
    "and",
    "by",
    "those",
    "it",
    "today",
    "more than",
    "versus",
    "why",
    "is that normal",
    "since the repair",
    "per modem",
    ",",
]
VALUES = [
    A,
    CPE_IP,
    "NORTH1",
    "0x10000",
    "3",
    "0",
    "99999999999999999999",
    "1.5",
    "3pm",
    "25:61",
    "11/2",
    "#2",
    '"x"',
    "`",
    "2026-11-03",
]
messages = st.lists(
    st.sampled_from(COMMON) | st.sampled_from(VALUES) | st.sampled_from(PHRASES) | st.text(max_size=4), max_size=8
).map(" ".join)


@settings(max_examples=250)
@given(
    first=st.sampled_from(
        ["top 2 modems by T3s today", "T3s by day on NORTH1", "modems with more than 1 T3", "anything wrong?", A, ""]
    ),
    message=messages,
)
def test_no_message_makes_a_run_fail(_small_plant, first, message):
    answer = _small_plant.in_new_thread().say(first, message)
    assert answer.status != "failed"
    assert (answer.status == "answered") == bool(answer.reading)


def test_a_number_that_is_part_of_a_phrase_is_still_a_number_on_its_own(plant):
    assert plant.ask("top 11 modems by T3s").interpretation.limit == 11  # as in "TLV 11"


def test_offline_is_asked_about_with_what_it_could_mean(plant):
    assert plant.ask("how many modems were offline yesterday?").headline == "What should I count as “offline”?"


@pytest.mark.parametrize("question", ["worst modems right now", "which node is worst off at the moment?"])
def test_the_worst_right_now_is_not_the_worst_of_all_time(plant, question):
    assert plant.ask(question).headline.startswith("I have logs, not live state. What period")
