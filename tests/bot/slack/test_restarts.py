"""Conversations, and work in hand, outlive the process."""

import signal
import threading
from types import SimpleNamespace

import pytest

from bot.slack.events import Incoming
from bot.slack.inbox import Inbox
from config.data_folder import DataFolder
from tests.bot.slack.plant_logs import COUNT_T3S, FOR_NOISY
from tests.bot.slack.serving import Bot
from tests.support.slack.fake import FakeSlack
from tests.support.slack.markup import shown
from tests.support.slack.waiting import wait_until
from tests.support.slack.web_api import error_page, lost_reply

MENTION = f"@modembot {COUNT_T3S}"


@pytest.fixture(scope="module", params=[signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def restarted(request, new_loaded_folder):
    """A bot that was stopped with a thread at each stage, and started again."""
    with FakeSlack() as slack, Bot(slack, new_loaded_folder()) as bot:
        answered, _ = bot.ask(MENTION)
        waiting, choices = bot.ask("@modembot how many timeouts?")

        released = threading.Event()
        slack.fail("chat.postMessage", error_page(503), lost_reply(held_until=released))
        slack.fail("conversations.replies", *[error_page(503)] * 20)
        unposted = slack.say(MENTION)
        wait_until(lambda: slack.posts_tried(unposted), "the first post to fail")
        unconfirmed = slack.say(MENTION)
        wait_until(lambda: slack.bot_replies(unconfirmed), "the second post to arrive")
        if request.param == signal.SIGTERM:
            released.set()  # an orderly stop waits for the post in hand
        exit_code, output = bot.stop(request.param), bot.output
        released.set()
        slack.api.faults.clear()

        # No test can stop the process between an ack and its answer, so that state is made here.
        unanswered = slack.say("stored, and never sent again")
        ts = unanswered["ts"]
        folder = DataFolder(bot.data_dir)
        Inbox(folder).add(Incoming(unanswered["channel"], ts, ts, unanswered["user"], COUNT_T3S))
        folder.db.close()

        bot.start()
        bot.settle()
        yield SimpleNamespace(
            bot=bot,
            ending=(request.param, exit_code, output),
            answered=answered,
            waiting=waiting,
            choices=choices,
            in_hand={"unanswered": unanswered, "unposted": unposted, "unconfirmed": unconfirmed},
        )


def test_the_process_ends_without_a_traceback(restarted):
    signal_number, exit_code, output = restarted.ending
    assert exit_code == (0 if signal_number == signal.SIGTERM else -signal.SIGKILL)
    assert "Traceback" not in output


def test_a_follow_up_needs_no_mention_and_keeps_its_context(restarted):
    _, reply = restarted.bot.ask(FOR_NOISY, under=restarted.answered)
    assert reply["text"].startswith("5 T3 timeouts")
    assert len(restarted.bot.slack.bot_replies(restarted.answered)) == 2


def test_a_choice_that_was_offered_before_can_be_made(restarted):
    assert "\n1. T3 timeouts" in shown(restarted.choices)
    _, reply = restarted.bot.ask("1", under=restarted.waiting)
    assert reply["text"].startswith("7 T3 timeouts")
    assert len(restarted.bot.slack.bot_replies(restarted.waiting)) == 2


@pytest.mark.parametrize("stage", ["unanswered", "unposted", "unconfirmed"])
def test_work_in_hand_ends_in_one_reply(restarted, stage):
    (reply,) = restarted.bot.slack.bot_replies(restarted.in_hand[stage])
    assert reply["text"].startswith("7 T3 timeouts")
