"""Slack's encoding is undone, and nothing else is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.markup import as_pasted, as_typed, words_of
from tests.support.slack.markup import encoded


@pytest.mark.parametrize(
    "typed",
    [
        "modems with < 3 T3s & > 1 T4",
        "which modem is 10.20.0.1 behind?",
        "lines from cmts1.example.net",
        "event 2436694044",
        'lines containing "noc@example.net"',
        'lines containing "&lt;"',
        'lines containing "*star*"',
        "count cm_mac by md_id",
        "02:ab:cd:de:00:01",
        "lines containing https://example.net/a?b=1&c=2",
        'lines containing "@here"',
    ],
)
def test_what_was_typed_comes_back(typed):
    assert as_typed(encoded(typed, {})) == typed


def test_mentions_and_emphasis_are_dropped():
    assert as_typed("<@U0MODEMBOT> *top 5* modems by _T3s_") == "top 5 modems by T3s"


def test_a_channel_keeps_its_id():
    assert as_typed("post it in <#C0NOC|noc> or <#C0PRIVATE|>") == "post it in #C0NOC or #C0PRIVATE"


def test_a_pasted_log_keeps_what_looks_like_emphasis():
    line = "<130> 10.20.0.1 *Mar 4* _eth0_ & more"
    assert as_pasted(encoded(line, {})) == line


@given(st.lists(st.sampled_from(["<", ">", "&", "&lt;", "|", "*", " ", "T3", "10.0.0.1", "a.net", "2436694044"])))
def test_any_paste_comes_back_as_it_was(pieces):
    pasted = "".join(pieces).strip()
    assert as_pasted(encoded(pasted, {})) == pasted


def test_a_mac_that_slack_cut_around_an_emoji_is_whole_again():
    leaves = [{"type": "text", "text": "02:00"}, {"type": "emoji", "name": "cd"}, {"type": "text", "text": "01:02:03"}]
    block = {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": leaves}]}
    assert words_of({"text": "alert", "blocks": [block]}) == "alert\n02:00:cd:01:02:03"
