"""Messages about the thread itself."""

import pytest

from tests.orchestration.language.replies import answered
from tests.support.small_plant import A


@pytest.mark.parametrize(
    ("messages", "count"),
    [
        (["how many T3s?", "no I meant T4s"], 2),
        (["how many T3s?", "nah do T4s"], 2),
        (["how many T3s on NORTH1... no, SOUTH1"], 1),
        (["how many T3s on NORTH1?", "no, SOUTH1"], 1),
        (["how many T3s today?", "no, yesterday"], 4),
        (["how many T3s?", "not T3s, reboots"], 1),
        (["how many lines have T3s?", "not lines, modems"], 3),
        (["how many T3s?", "only today", "go back"], 6),
        (["how many T3s?", "only yesterday", "only SOUTH1", "go back"], 4),
        (["how many T3s?", "only yesterday", "only SOUTH1", "go back", "go back"], 6),
        (["how many T3s?", "only today", "go back", "only NORTH1"], 5),
        (["how many T3s on SOUTH1?", "start over", "how many T4s?"], 2),
        (["how many T3s on NORTH1?", "how did you get that?", "only today"], 2),
    ],
    ids=str,
)
def test_a_correction_leaves_the_question_that_was_meant(labelled, messages, count):
    assert answered(labelled.say(*messages)).value == count


@pytest.mark.parametrize(
    "messages",
    [["go back"], ["how did you get that?"], ["how many T3s?", "go back"], ["how many T3s?", "start over", "go back"]],
    ids=str,
)
def test_with_nothing_earlier_it_says_so(labelled, messages):
    assert labelled.say(*messages).headline.startswith("There is no earlier answer")


def test_after_starting_over_a_follow_up_has_nothing_to_build_on(labelled):
    assert labelled.say("how many T3s?", "start over", "only today").status == "clarify"


def test_the_working_names_the_words_of_every_turn(labelled):
    answer = labelled.say("how many T3s on NORTH1?", "only today", "how did you get that?")
    [working] = answer.sections
    assert answer.value == 2
    assert {line.partition(" ")[0] for line in working.lines} >= {"“T3s”", "“NORTH1”", "“today”"}


def test_not_just_rules_nothing_out(labelled):
    assert labelled.say("how many T3s?", "all faults, not just T3s").value == labelled.count("how many faults?")


@pytest.mark.parametrize("order", ["bounce {} and see if it registers", "change the wifi name at {}"])
def test_an_order_is_declined_whatever_goes_with_it(labelled, order):
    assert labelled.ask(order.format(A)).headline.startswith("I can't change anything")
