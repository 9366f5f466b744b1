"""Each question gets exactly one reply, whatever Slack and the network do."""

import time

import pytest

from tests.bot.slack.plant_logs import COUNT_T3S, FOR_NOISY, FOR_QUIET, MARKUP, UNRULY
from tests.support.slack.markup import live_markup, shown
from tests.support.slack.methods import APP_TOKEN, BOT_TOKEN
from tests.support.slack.waiting import wait_until
from tests.support.slack.web_api import error_page, lost_reply, named_error, rate_limited

MENTION = f"@modembot {COUNT_T3S}"
POST = "chat.postMessage"


def test_a_redelivered_event_is_acknowledged_and_not_answered_again(bot, slack):
    question, reply = bot.ask(MENTION)
    for envelope in slack.envelopes_for(question):
        slack.socket.redeliver(envelope)
    bot.settle()
    assert [envelope.is_acked for envelope in slack.envelopes_for(question)] == [True] * 4
    assert slack.bot_replies(question) == [reply]


def test_a_question_is_not_acknowledged_until_it_is_stored(bot, slack):
    with bot.database() as db:
        db.execute("BEGIN IMMEDIATE")
        question = slack.say(MENTION)
        time.sleep(0.5)
        assert [envelope.is_acked for envelope in slack.envelopes_for(question)] == [False, False]
        db.rollback()
        wait_until(lambda: slack.envelopes_for(question)[0].is_acked, "the ack")
        assert db.execute("SELECT text FROM inbox WHERE ts = ?", [question["ts"]]).fetchall() == [(COUNT_T3S,)]
    bot.settle()
    assert len(slack.bot_replies(question)) == 1


def test_a_rate_limit_holds_back_every_reply_for_as_long_as_slack_asks(bot, slack):
    slack.fail(POST, rate_limited(1))
    questions = [slack.say(MENTION), slack.say(MENTION)]
    bot.settle()
    refused, *accepted = sorted(call.at for question in questions for call in slack.posts_tried(question))
    assert [at - refused >= 1 for at in accepted] == [True, True]
    assert [len(slack.bot_replies(question)) for question in questions] == [1, 1]


@pytest.mark.parametrize(
    ("fault", "tries"),
    [
        pytest.param(error_page(503), 2, id="503"),
        pytest.param(error_page(200), 2, id="a proxy's page"),
        pytest.param(named_error("internal_error"), 2, id="internal_error"),
        pytest.param(error_page(500, takes_effect=True), 1, id="500 after posting"),
        pytest.param(lost_reply(), 1, id="dropped after posting"),
    ],
)
def test_a_failed_post_is_repeated_only_if_it_did_not_arrive(bot, slack, fault, tries):
    slack.fail(POST, fault)
    question, reply = bot.ask(MENTION)
    assert reply["text"].startswith("7 T3 timeouts")
    assert len(slack.posts_tried(question)) == tries


def test_a_lost_reply_is_found_on_a_later_page_even_if_looking_fails_at_first(bot, slack):
    question, _ = bot.ask(MENTION)
    bot.ask(FOR_NOISY, under=question)
    slack.fail(POST, lost_reply())
    slack.fail("conversations.replies", rate_limited(0))
    bot.ask(FOR_QUIET, under=question)
    assert len(slack.posts_tried(question)) == 3


def test_a_later_reply_does_not_overtake_one_that_is_being_retried(bot, slack):
    question, _ = bot.ask(MENTION)
    slack.fail(POST, error_page(502))
    slack.say(FOR_NOISY, under=question)
    slack.say(FOR_QUIET, under=question)
    bot.settle()
    assert [reply["text"].split()[0] for reply in slack.bot_replies(question)] == ["7", "5", "2"]


@pytest.mark.parametrize("error", ["invalid_blocks", "msg_blocks_too_long"])
def test_refused_blocks_are_sent_again_as_plain_text(bot, slack, error):
    slack.fail(POST, named_error(error))
    _, reply = bot.ask(f"@modembot show the logs for {UNRULY}")
    assert "blocks" not in reply
    assert [part in shown(reply) for part in (MARKUP, "Read as: ", "the newest line is ")] == [True] * 3
    assert live_markup(reply) == []


def test_a_lasting_refusal_is_logged_once_and_does_not_block_the_thread(bot, slack):
    slack.fail(POST, named_error("restricted_action_thread_locked"))
    question = slack.say(MENTION)
    bot.settle()
    _, reply = bot.ask(FOR_NOISY, under=question)
    assert slack.bot_replies(question) == [reply]
    assert bot.output.count("restricted_action_thread_locked") == 1


@pytest.mark.parametrize("interruption", ["ask_to_reconnect", "drop"])
def test_the_bot_reconnects_within_seconds_and_answers_once(bot, slack, interruption):
    opened, started = slack.socket.connections_opened, time.monotonic()
    getattr(slack.socket, interruption)()
    _, reply = bot.ask(MENTION)
    assert reply["text"].startswith("7 T3 timeouts")
    assert slack.socket.connections_opened == opened + 1
    assert time.monotonic() - started < 15


def test_tokens_reach_neither_the_output_nor_the_data_folder(bot, slack):
    slack.fail(POST, named_error("invalid_auth"))
    bot.ask(MENTION)
    written = [bot.output.encode(), *(path.read_bytes() for path in bot.data_dir.rglob("*") if path.is_file())]
    assert "invalid_auth" in bot.output
    assert [token for token in (BOT_TOKEN, APP_TOKEN) if any(token.encode() in data for data in written)] == []
