"""Any Answer makes a message that Slack accepts, and in which nothing pings or formats."""

import re

import pytest
from hypothesis import HealthCheck, example, given, seed, settings
from hypothesis import strategies as st

from bot.views.slack import as_plain_slack_message, as_slack_message
from orchestration.answer import Answer
from tests.support.slack.limits import check_message
from tests.support.slack.markup import live_markup, shown

PIECES = [
    "<!channel>",
    "<@U0COLLEAGUE>",
    "@here",
    "*",
    "`",
    "&",
    "<",
    " ",
    "\n",
    "x",
    "é",
    "📡",
    "http://a.test",
    "\x1b",
]
short_texts = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
texts = short_texts | st.builds(lambda text, times: text * times, short_texts, st.sampled_from([10, 100, 1000]))


@st.composite
def answers(draw):
    columns = draw(st.dictionaries(st.sampled_from(["cm_mac", "severity", "count", "message"]), short_texts))
    row = st.fixed_dictionaries(dict.fromkeys(columns, st.none() | st.integers(0, 10**9) | texts))
    rows = draw(st.lists(row, max_size=3)) * draw(st.sampled_from([1, 20])) if columns else []
    return Answer(
        status=draw(st.sampled_from(["answered", "clarify", "declined", "not_found", "failed"])),
        columns=columns,
        rows=rows,
        total=len(rows),
        rows_shown=min(len(rows), 50),
        **{name: draw(texts) for name in ("headline", "reading", "freshness", "planner_note")},
        **{name: draw(st.lists(texts, max_size=3)) for name in ("choices", "examples", "notes")},
    )


@seed(1)
@settings(max_examples=100, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
@given(answers())
@example(Answer(status="answered", headline="`", notes=["`"], freshness="`"))
@example(Answer(status="answered", headline="&" * 20_000))
def test_any_answer_fits_slacks_limits_and_is_inert(answer):
    for message in (as_slack_message(answer), as_plain_slack_message(answer)):
        check_message(message, is_update=True)  # the stricter of the two limits on text
        assert live_markup(message) == []


@pytest.mark.parametrize(
    ("render", "file_note"), [(as_slack_message, " The attached CSV has 50 of the 900."), (as_plain_slack_message, "")]
)
def test_a_long_table_loses_rows_and_says_so_but_keeps_its_small_print(render, file_note):
    answer = Answer(
        status="answered",
        headline="900 lines.",
        columns={"message": "message", "pod": "pod", "rpd": "rpd"},
        rows=[{"message": "ranging " * 13, "pod": "p" * 100, "rpd": "r" * 100}] * 50,
        rows_shown=50,
        total=900,
        truncation="Showing the latest 50 of 900 lines.",
        reading="show lines",
        freshness="The newest line is 2 hours old.",
    )
    text = shown(render(answer))
    rows = sum(line.startswith("ranging") for line in text.splitlines())
    assert 0 < rows < 50
    assert re.findall(r"Showing.*", text) == [f"Showing {rows} of 900 rows.{file_note}"]
    assert text.endswith("Read as: show lines\nThe newest line is 2 hours old.")


def test_identifiers_are_code_so_that_no_part_of_a_mac_becomes_an_emoji():
    message = as_slack_message(Answer(status="answered", headline="5 T3s for `02:ab:cd:de:00:01`."))
    leaves = message["blocks"][0]["elements"][0]["elements"]
    assert [leaf["text"] for leaf in leaves if leaf["style"].get("code")] == ["02:ab:cd:de:00:01"]
    assert message["text"] == "5 T3s for `02:ab:cd:de:00:01`."


def test_text_that_must_be_cut_keeps_its_start_and_whole_entities():
    text = as_plain_slack_message(Answer(status="answered", headline="a " + "&" * 5000))["text"]
    assert re.fullmatch(r"a (&amp;){700,} … \(cut short\)", text)
