"""Questions about any field of a line, with no set-up. The values are worked out from the labelled plant's 22 lines."""

import pytest

from tests.orchestration.language.replies import answered, column, table
from tests.support.small_plant import A, B, syslog


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("how many lines with Logger=core.Broker?", 3),
        ("how many lines where UcId is 0x29?", 2),
        ("how many lines where Role is not active?", 1),
        ("how many lines from the standby?", 1),
        ("how many lines with correctedFec > 5?", 2),
        ("how many lines with correctedFec >= 5?", 3),
        ("how many lines have a RequestId?", 3),
        ("how many lines have no RequestId?", 19),
        ("how many lines with Logger=core.Broker and Role=active?", 2),
        ("how many lines on channel 41?", 2),
        ("how many lines with Logger=core.Selector today?", 2),
        ('grep -c "Flow opened"', 2),
        ('grep -v -c "State saved"', 16),
        ("how many lines match /Flow (opened|completed)/", 3),
    ],
)
def test_a_field_filters(labelled, question, count):
    assert labelled.count(question) == count


@pytest.mark.parametrize(
    ("question", "keys", "rows"),
    [
        ("count lines by Role", ("Role", "count"), [("active", 5), ("standby", 1)]),
        ("which loggers are there?", ("Logger",), [("core.Broker",), ("core.Selector",)]),
        ("which UcId has the most lines?", ("UcId", "count"), [("0x29", 2)]),
        ("lines per channel", ("channel", "count"), [(41, 2), (43, 1)]),
        ("sum of correctedFec by modem", ("cm_mac", "sum"), [(A, 40), (B, 5)]),
        ("top message on Monday", ("message", "count"), [("State saved", 5)]),
    ],
)
def test_a_field_groups_lists_and_ranks(labelled, question, keys, rows):
    assert table(labelled.ask(question), *keys) == rows


def test_a_table_says_how_many_lines_lack_its_field(labelled):
    assert "Not in the table: 16 lines with no Role." in labelled.ask("count lines by Role").notes


@pytest.mark.parametrize(
    ("question", "times"),
    [
        ("grep -i FLOW", ["Wed 07:30", "Wed 07:01", "Wed 07:00"]),
        ("search for logs with counters", ["Wed 06:01", "Wed 06:00", "Tue 13:00"]),
        ("7001flow", ["Wed 07:00", "Wed 07:01"]),  # a trace reads from its start
    ],
)
def test_text_is_searched_for_and_a_bare_value_is_traced(labelled, question, times):
    assert column(labelled.ask(question), "time") == times


def test_the_raw_line_is_shown_on_request(labelled):
    [raw] = column(labelled.ask("show the raw line for the last T4"), "raw")
    assert raw.startswith("<130>2026-11-04T02:05:00-05:00")


def test_the_fields_are_listed_with_their_types(labelled):
    types = dict(table(labelled.ask("what fields are there?"), "name", "type"))
    assert (types["correctedFec"], types["Logger"], types["Vendor"]) == ("number", "text", "text")


@pytest.mark.parametrize("question", ["what data do you have?", "analyse these logs"])
def test_the_logs_are_described(labelled, question):
    assert answered(labelled.ask(question)).headline.startswith("I have 22 lines")


def test_a_value_that_no_line_has_is_no_zero_and_a_near_one_can_be_chosen(labelled):
    answer = labelled.say("how many lines with Logger=core.Brocker?")
    assert (answer.status, answer.value, answer.choices[0]) == ("not_found", None, "`core.Broker`")
    assert labelled.say("1").value == 3


def test_a_field_that_no_line_has_is_no_zero(labelled):
    answer = labelled.ask("how many lines with Colour=red?")
    assert (answer.status, answer.value) == ("clarify", None)
    assert "No line has a field" in answer.headline


def test_a_bare_number_is_a_value_of_the_field_that_is_tallied(operator):
    operator.ingest(
        [syslog(f"2026-11-04T10:0{n}", A, f"T3 time-out;Chan ID: {channel}") for n, channel in enumerate("556")]
    )
    assert table(operator.ask("top channels for T3s, leaving out 5"), "channel", "count") == [(6, 1)]
    assert operator.say("T3s by channel", "how many on 5?").value == 2
