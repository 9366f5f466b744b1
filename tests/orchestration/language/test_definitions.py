import pytest

from bot.views.text import as_text
from config.knowledge import load_knowledge


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what is a T3?", "ranging request"),
        ("what does 82000400 mean?", "counted among T4 timeouts"),
        ("what is R02.0", "Event 82000200"),
        ("what's CM-STATUS 16?", "downstream OFDM profile"),
        ('what does "No Ranging Response received" mean?', "counted among T3 timeouts"),
        ("difference between a T3 and a T4", "no chance to range"),
    ],
)
def test_an_event_is_explained_even_with_no_logs(operator, question, words):
    answer = operator.ask(question)
    assert answer.status == "answered"
    assert words in as_text(answer)


@pytest.mark.parametrize("question", ["what does 12345678 mean?", "what is CM-STATUS 99?"])
def test_what_the_catalogue_lacks_is_not_made_up(operator, question):
    assert operator.ask(question).status == "not_found"


def test_every_kind_and_status_code_has_its_words():
    knowledge = load_knowledge()
    assert [name for name, kind in knowledge.kinds.items() if not kind.explanation] == []
    assert {code for kind in knowledge.kinds.values() for code in kind.cm_status} == knowledge.cm_status_codes.keys()


def test_an_explanation_leaves_the_thread_as_it_was(plant):
    assert plant.say("how many T3s on NORTH1?", "what is a T4?", "today").value == 2


@pytest.mark.parametrize(
    ("messages", "count"),
    [
        (["how many 82000200 today?"], 2),
        (["count event 2436694044 or <82000400>"], 2),
        (["how many faults other than 82000200?"], 2),
        (["how many T3s?", "only 82000400"], 1),
    ],
)
def test_an_event_id_is_a_filter(plant, messages, count):
    assert plant.say(*messages).value == count
