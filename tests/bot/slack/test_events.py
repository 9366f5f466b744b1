"""Slack's encoding is undone, and nothing else is."""

import time

import pytest

from bot.slack.events import as_typed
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


def test_the_longest_message_is_read_well_within_the_time_for_an_ack():
    started = time.process_time()
    as_typed("*a " * 13_000)
    assert time.process_time() - started < 1
