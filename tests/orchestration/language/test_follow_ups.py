import pytest

from tests.orchestration.language.replies import reading
from tests.support.small_plant import A, B, C


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["how many T3s on NORTH1?", "and SOUTH1?"], "count T3 timeouts on RPD SOUTH1"),
        (["how many T3s on NORTH1?", "add SOUTH1"], "count T3 timeouts on RPDs NORTH1 and SOUTH1"),
        (["how many T3s on NORTH1?", "across all nodes"], "count T3 timeouts"),
        (["how many T3s on NORTH1?", "what about reboots?"], "count reboots on RPD NORTH1"),
        (["how many T3s on NORTH1?", "include T4s"], "count T3 timeouts or T4 timeouts on RPD NORTH1"),
        (["how many T3s on NORTH1?", "break that down by modem"], "count T3 timeouts on RPD NORTH1 by modem"),
        (["how many T3s on NORTH1?", "show me the lines"], "show T3 timeout lines on RPD NORTH1"),
        (["how many T3s on NORTH1?", "which modems rebooted?"], "list modems with reboots"),
        (["how many T3s on NORTH1?", "how many modems are on SOUTH1?"], "count modems on RPD SOUTH1"),
        (["how many T3s on NORTH1?", "no sorry SOUTH1"], "count T3 timeouts on RPD SOUTH1"),
        (["T3s by kind", "and the overall total?"], "count T3 timeouts"),
        (["faults by kind", "take NORTH1 out"], "count faults leaving out RPD NORTH1 by kind"),
        (["top 3 modems by T3s", "t3 logs for #2"], f"show T3 timeout lines for modem {C}"),
        (["show faults", "hide the T3s", "put the T3s back in"], "show fault lines"),
        (["top 3 modems by T3s", "show the lines for the second one"], f"show T3 timeout lines for modem {C}"),
        (["top 3 modems by T3s", "lines for #2", "and #3?"], f"show T3 timeout lines for modem {B}"),
        (["top 3 modems by T3s", "by node instead"], "top 3 RPDs by T3 timeouts"),
        (["faults by kind", "show me the lines for #1"], "show T3 timeout lines"),
        (["which modem has the most T3s today?", "which node is it on?"], f"list RPDs for modem {A}"),
        ([f"which node is {A} on?", "how many T3s on that node?"], "count T3 timeouts on RPD NORTH1"),
        (
            ["which modems had T4s or reboots?", "how many of those had T3s?"],
            f"count modems with T3 timeouts for modems {A} and {B}",
        ),
        (["which modems had more than 1 T3?", "make it 2"], "list modems with more than 2 T3 timeouts"),
        (
            ["how many T3s on NORTH1?", "reboot them all", "blorp", "and T4s?"],
            "count T4 timeouts on RPD NORTH1",
        ),
    ],
)
def test_a_follow_up_edits_the_last_question(plant, messages, expected):
    assert reading(plant.say(*messages)) == expected


@pytest.mark.parametrize("reply", ["2", "the second one", "T4", "T4 timeouts please"])
def test_a_choice_resumes_the_waiting_run(plant, reply):
    asked = plant.say("how many timeouts on NORTH1?")
    assert asked.choices[1] == "T4 timeouts"
    answer = plant.say(reply)
    assert (answer.value, answer.run_id) == (1, asked.run_id)


def test_a_new_question_abandons_the_choice(plant):
    assert plant.say("how many timeouts?", "how many reboots?").value == 1
    assert plant.say("2").status != "answered"


def test_a_follow_up_to_what_was_not_understood_checks_what_it_builds_on(plant):
    answer = plant.say("how many T3s on NORTH1?", "how many reboots on SOUTH1 upstairs?", "and today?")
    assert (answer.status, answer.choices) == ("clarify", ["yes"])
    assert plant.say("yes").value == 2


def test_a_message_that_is_asked_again_after_a_crash_edits_the_thread_once(plant):
    plant.say("how many T3s today?")
    first, again = (plant.say("and the day before?", message_id="C1:1.0") for _ in range(2))
    assert first.value == again.value == 4
