"""Digests and alerts are posted once, threaded and updated by key."""

from datetime import UTC, datetime

import pytest

from bot.requests import AskRequest
from bot.slack.poster import Button, Poster
from orchestration.answer import Answer, Chart, Section
from tests.bot.slack.plant_logs import COUNT_T3S, FOR_NOISY
from tests.support.slack.directory import CHANNEL
from tests.support.slack.markup import buttons, shown
from tests.support.slack.web_api import error_page, lost_reply, named_error


def saying(headline):
    return Answer(status="answered", headline=headline)


@pytest.fixture
def poster(bot):
    return Poster(bot.service.folder)


@pytest.fixture
def transaction(bot):
    return bot.service.folder.transaction


def test_a_key_is_posted_once_even_if_slacks_reply_is_lost(bot, slack, poster, transaction):
    slack.fail("chat.postMessage", lost_reply())
    for _ in range(2):
        with transaction() as db:
            poster.post(db, "slot", CHANNEL, saying("All quiet."))
        assert [post["text"] for post in bot.posts_after()] == ["All quiet."]
    assert poster.delivery("slot").state == "sent"


def test_a_chart_follows_as_a_file_in_the_thread_and_no_block_names_it(bot, slack, poster, transaction):
    times = [datetime(2025, 3, 4, hour, tzinfo=UTC) for hour in (1, 2)]
    answer = saying("Rising.")
    answer.chart = Chart(title="T3 timeouts", zone="UTC", times=times, series={"T3": [1, 5]})
    with transaction() as db:
        poster.post(db, "slot", CHANNEL, answer)
    (digest,) = bot.posts_after()
    assert [file.content[:4] for file in slack.files_under(digest)] == [b"\x89PNG"]
    assert len(slack.calls_of("chat.postMessage")) == 1


def test_nothing_is_posted_if_the_callers_transaction_fails(bot, poster, transaction):
    with pytest.raises(RuntimeError), transaction() as db:
        poster.post(db, "slot", CHANNEL, saying("All quiet."))
        raise RuntimeError
    assert (bot.posts_after(), poster.delivery("slot")) == ([], None)


def test_replies_and_updates_wait_for_their_alert(bot, slack, poster, transaction):
    slack.fail("chat.postMessage", error_page(503))
    with transaction() as db:
        poster.post(db, "alert", CHANNEL, saying("Down."), buttons=[Button("Acknowledge", "acknowledge", "ask:ack")])
        poster.post(db, "worse", CHANNEL, saying("Worse."), under="alert")
        poster.update(db, "closed", CHANNEL, saying("Cleared."), of="alert")
    alert, worse = bot.posts_after()
    assert (shown(alert), buttons(alert), slack.bot_replies(alert)) == ("Cleared.", {}, [worse])


@pytest.mark.parametrize("faults", [[], [named_error("invalid_blocks")]], ids=["as blocks", "as text"])
def test_a_very_long_update_is_not_lost(bot, slack, poster, transaction, faults):
    slack.fail("chat.update", *faults)
    with transaction() as db:
        poster.post(db, "alert", CHANNEL, saying("Down."))
        poster.update(db, "closed", CHANNEL, saying("Cleared & gone. " * 400), of="alert")
    (alert,) = bot.posts_after()
    assert shown(alert).startswith("Cleared & gone.")


def test_an_answer_far_longer_than_a_section_may_be_still_arrives(bot, poster, transaction):
    answer = saying("Many modems are down.")
    answer.sections = [Section(title="Down", lines=["a modem that has not come back " * 20] * 50)]
    with transaction() as db:
        poster.post(db, "slot", CHANNEL, answer)
    assert [post["text"][:21] for post in bot.posts_after()] == ["Many modems are down."]


def test_a_post_that_cannot_be_read_back_holds_up_no_other(bot, poster, transaction):
    with transaction() as db:
        poster.post(db, "old", CHANNEL, saying("Old."))
        db.execute("UPDATE outbox SET post = json_set(post, '$.action', 'shout')")
        poster.post(db, "new", CHANNEL, saying("New."))
    assert ([post["text"] for post in bot.posts_after()], poster.delivery("old").state) == (["New."], "failed")


def test_replies_under_a_post_continue_its_conversation(bot, poster, transaction):
    answer = bot.service.ask(AskRequest(question=COUNT_T3S, thread="a slot"))
    with transaction() as db:
        poster.post(db, "slot", CHANNEL, answer, conversation="a slot")
    (digest,) = bot.posts_after()
    assert bot.ask(FOR_NOISY, under=digest)[1]["text"].startswith("5 T3 timeouts")
