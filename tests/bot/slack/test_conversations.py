"""What `serve` answers, where, and what it leaves alone."""

import pytest

from tests.bot.slack.plant_logs import COUNT_T3S, FOR_NOISY, FOR_QUIET, MARKUP, NOISY, UNRULY
from tests.support.slack.markup import live_markup, shown
from tests.support.slack.workspace import CHANNEL, DM, GROUP_DM, PRIVATE_CHANNEL


@pytest.mark.parametrize("channel", [CHANNEL, PRIVATE_CHANNEL, GROUP_DM])
def test_a_mention_gets_one_reply_in_its_thread(bot, slack, channel):
    question, reply = bot.ask(f"@modembot {COUNT_T3S}", channel=channel)
    assert len(slack.envelopes_for(question)) == 2
    assert (reply["channel"], reply["thread_ts"]) == (channel, question["ts"])
    assert reply["text"].startswith("7 T3 timeouts")


def test_a_reply_says_how_the_question_was_read_and_how_fresh_the_logs_are(bot):
    _, reply = bot.ask(f"@modembot {COUNT_T3S}")
    assert reply["blocks"]
    assert shown(reply).count("Read as: ") == 1
    assert shown(reply).count("the newest line is ") == 1


def test_a_direct_message_needs_no_mention(bot, slack):
    question, reply = bot.ask(COUNT_T3S, channel=DM)
    assert slack.bot_replies(question) == [reply]
    assert reply["text"].startswith("7 T3 timeouts")


@pytest.mark.parametrize("fields", [{}, {"subtype": "thread_broadcast"}, {"user": "U0COLLEAGUE"}], ids=str)
def test_a_follow_up_in_the_thread_needs_no_mention(bot, slack, fields):
    question, first = bot.ask(f"@modembot {COUNT_T3S}")
    _, second = bot.ask(FOR_NOISY, under=question, **fields)
    assert slack.bot_replies(question) == [first, second]
    assert second["text"].startswith("5 T3 timeouts")


def test_a_mention_in_other_peoples_thread_is_answered_there(bot, slack):
    parent = slack.say("the north side is flapping")
    _, reply = bot.ask(f"@modembot {COUNT_T3S}", under=parent)
    assert slack.bot_replies(parent) == [reply]


def test_threads_keep_their_own_memory(bot):
    about_t3s, _ = bot.ask(f"@modembot {COUNT_T3S}")
    about_t4s, _ = bot.ask("@modembot how many T4 timeouts?")
    assert bot.ask(FOR_NOISY, under=about_t3s)[1]["text"].startswith("5 T3 timeouts")
    assert bot.ask(FOR_NOISY, under=about_t4s)[1]["text"].startswith("3 T4 timeouts")


def test_messages_sent_in_a_burst_are_answered_in_order(bot, slack):
    questions = [slack.say(f"@modembot {COUNT_T3S}") for _ in range(3)]
    for follow_up in (FOR_NOISY, FOR_QUIET, FOR_NOISY):
        for question in questions:
            slack.say(follow_up, under=question)
    bot.settle()
    counts = [[reply["text"].split()[0] for reply in slack.bot_replies(question)] for question in questions]
    assert counts == [["7", "5", "2", "5"]] * 3


@pytest.mark.parametrize("modem", ["10.20.0.1", f"`{NOISY}`", f"*{NOISY}*", f"```{NOISY}```"])
def test_slacks_links_and_formatting_do_not_change_a_question(bot, modem):
    _, reply = bot.ask(f"@modembot how many T3 timeouts for {modem}?")
    assert reply["text"].startswith("5 T3 timeouts")


def test_a_bare_mention_gets_examples(bot):
    _, reply = bot.ask("@modembot")
    assert "You can ask, for example:" in shown(reply)


def test_what_is_not_a_question_for_the_bot_is_acknowledged_and_ignored(bot, slack):
    question, _ = bot.ask(f"@modembot {COUNT_T3S}")
    posts = len(slack.workspace.bot_posts())

    chatter = slack.say(COUNT_T3S)
    slack.say(COUNT_T3S, under=chatter)
    slack.say("@colleague can you look at this?", under=question)
    slack.say("@here can someone look at this?", under=question)
    slack.say(f"@modembot {COUNT_T3S}", user="U0PAGER", bot_id="B0PAGER")
    slack.say(FOR_NOISY, under=question, subtype="bot_message", bot_id="B0PAGER")
    slack.say("@modembot has joined the channel", subtype="channel_join")
    slack.say("", under=question, subtype="file_share", files=[{"id": "F0PHOTO"}])
    slack.edit(question, "@modembot how many T4 timeouts?")
    slack.edit(chatter, f"@modembot {COUNT_T3S}")
    bot.settle()

    assert slack.socket.unacked == []
    assert slack.workspace.bot_posts()[posts:] == []


def test_other_peoples_talk_is_not_stored(bot, slack):
    slack.say("lunch at the zeppelin cafe?")
    bot.settle()
    with bot.database() as db:
        assert [line for line in db.iterdump() if "zeppelin" in line] == []


def test_log_text_is_shown_as_it_is_and_cannot_ping_or_format(bot):
    _, reply = bot.ask(f"@modembot show the logs for {UNRULY}")
    assert MARKUP in shown(reply)
    assert live_markup(reply) == []


def test_text_quoted_from_the_question_cannot_ping(bot):
    _, reply = bot.ask('@modembot how many lines contain "<!channel>"?')
    assert "<!channel>" in shown(reply)
    assert live_markup(reply) == []
