"""Which messages are commands. The phrasings are model-written."""

import contextlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.subscriptions.timetable import Timetable
from config.errors import UserError
from config.knowledge import load_knowledge
from orchestration.language.commands.model import (
    Change,
    Hold,
    ListSubscriptions,
    NewMute,
    NewSchedule,
    NewWatch,
    Unmute,
)
from orchestration.language.commands.reader import CommandReader
from orchestration.language.commands.timetables import slots_of

READER = CommandReader(load_knowledge())
command = READER.command
NOW = datetime(2026, 11, 4, 18, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "question", "when"),
    [
        ("digest every weekday at 7am for NRTH03A01", "digest for NRTH03A01", "every weekday at 07:00"),
        ("every Monday post the top 10 modems by T3s", "the top 10 modems by T3s", "every Monday at 07:00"),
        ("Could you please send me a digest every morning?", "digest", "every day at 07:00"),
        ("daily digest at 6:30 please", "digest", "every day at 06:30"),
        ("set up a daily digest for NORTH1", "digest for NORTH1", "every day at 07:00"),
        ("schedule a shift handover at 6am and 6pm every day", "shift handover", "every day at 06:00 and 18:00"),
        ("post the digest here weekly", "digest", "every Monday at 07:00"),
        ("I want a digest in this channel on Fridays at 4pm", "digest", "every Friday at 16:00"),
        ("subscribe this channel to a daily digest", "digest", "every day at 07:00"),
        ("give me a digest every 12 hours", "digest", "every day at 00:00 and 12:00"),
        ("post hourly T3 counts every day at 8am", "hourly T3 counts", "every day at 08:00"),
        ("every Monday post last week's T4s by RPD at 9am", "last week's T4s by RPD", "every Monday at 09:00"),
        ("every morning, tell me how many T3s we had overnight", "tell me how many T3s we had overnight", "every day"),
        ("every day at 7am, which modems rebooted?", "which modems rebooted", "every day at 07:00"),
        ("top 5 RPDs by faults every Friday at 3pm", "top 5 RPDs by faults", "every Friday at 15:00"),
        ("tell me if there were any T4s every day at 7am", "tell me if there were any T4s", "every day at 07:00"),
        ('post lines containing "every hour" every Monday', 'lines containing "every hour"', "every Monday"),
        ("every day at 6pm post T3s between 9am and 5pm", "T3s between 9am and 5pm", "every day at 18:00"),
        ("remind me every Monday of the top 5 nodes", "the top 5 nodes", "every Monday"),
        ("every Monday 10 worst modems by T3s", "10 worst modems by T3s", "every Monday"),
        ("send the weekly report every Monday at 8", "weekly report", "every Monday at 08:00"),
        ("schedule the monthly report every monday", "monthly report", "every Monday"),
        ("set up a monthly report", "monthly report", "on the 1st of each month"),
        ("write a ticket for NORTH1 every morning", "ticket for NORTH1", "every day at 07:00"),
        ("set up a weekly report", "weekly report", "every Monday at 07:00"),
        ("post the hand-over at 6am and 6pm", "hand-over", "every day at 06:00 and 18:00"),
        ("post the top eleven modems every eight hours", "the top eleven modems", "every day at 00:00, 08:00"),
        ("digest every day at seven thirty am", "digest", "every day at 07:30"),
        ("run the digest every Sunday", "digest", "every Sunday"),
    ],
)
def test_a_schedule_is_split_into_its_question_and_its_timetable(text, question, when):
    made = command(text)
    assert made.question == question
    assert str(Timetable.of(slots_of(made.when), "UTC")).startswith(when)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tell me if NORTH1 has more than 5 T3s in an hour", NewWatch("NORTH1 has more than 5 T3s in an hour")),
        ("alert this channel on incidents", NewWatch("incidents")),
        ("alert on outages", NewWatch("outages")),
        ("tell me if a feed goes silent", NewWatch("a feed goes silent")),
        ("tell me when there's an incident on NORTH1", NewWatch("there's an incident on NORTH1")),
        ("tell me if NORTH1 reboots", NewWatch("NORTH1 reboots")),
        ("let us know whenever NORTH1 has a T4", NewWatch("NORTH1 has a T4")),
        (
            "ping me if T3s exceed 50 in the last 10 minutes",
            NewWatch("T3s exceed 50 in the last 10 minutes", "", True, True),
        ),
        ("if NORTH1 reboots again, let me know", NewWatch("NORTH1 reboots again")),
        ("create an alert for T4s on NORTH1", NewWatch("T4s on NORTH1")),
        ("watch NORTH1 for T4s", NewWatch("T4s on NORTH1")),
        ("keep an eye on NORTH1", NewWatch("anything wrong on NORTH1")),
        *(
            (text, ListSubscriptions())
            for text in ("list digests", "my watches", "what's scheduled?", "list alerts", "schedules")
        ),
        ("show all digests and watches in this channel", ListSubscriptions()),
        ("pause digest 3", Change("pause", "digest", 3, "")),
        ("pause 3 for 2 weeks", Change("pause", None, 3, "for 2 weeks")),
        ("snooze watch #4", Change("pause", "watch", 4, "for 1 hour")),
        ("Resume the digest.", Change("resume", "digest", None, "")),
        ("stop this watch", Change("delete", "watch", None, "")),
        ("cancel schedule 12", Change("delete", "digest", 12, "")),
        ("run digest 3 now", Change("run", "digest", 3, "")),
        ("run the digest now", Change("run", "digest", None, "")),
        ("stop alerting me", Change("delete", "watch", None, "")),
        ("mute this alert", Hold("snoozed", "")),
        ("mute all watches for 2h", NewMute("", "for 2h")),
        ("ack", Hold("acknowledged", "")),
        ("I'm on it", Hold("acknowledged", "")),
        ("acknowledge for 2h", Hold("acknowledged", "for 2h")),
        ("snooze 30 min", Hold("snoozed", "30 min")),
        ("snooze this alert until 6am", Hold("snoozed", "until 6am")),
        ("mute NORTH1 for 2 hours", NewMute("NORTH1", "for 2 hours")),
        ("mute alerts for NORTH1 and SOUTH1 until 6am", NewMute("NORTH1 and SOUTH1", "until 6am")),
        ("mute alerts for an hour", NewMute("", "for an hour")),
        ("pause all alerts for 30 minutes", NewMute("", "for 30 minutes")),
        ("maintenance on NORTH1 from 1am to 4am", NewMute("NORTH1", "from 1am to 4am")),
        ("put node NORTH1 in maintenance for 3h", NewMute("node NORTH1", "for 3h")),
        ("Maintenance on NORTH1 tonight 1-4am, don't alert", NewMute("NORTH1", "tonight 1-4am")),
        (
            "we have maintenance Saturday 01:00-04:00 on NORTH1, no alerts pls",
            NewMute("NORTH1", "Saturday 01:00-04:00"),
        ),
        ("NORTH1 is under maintenance until 4am", NewMute("NORTH1", "until 4am")),
        ("don't alert on NORTH1 for the next 2 hours", NewMute("NORTH1", "for the next 2 hours")),
        ("move digest 3 to 8am", Change("move", "digest", 3, "8am")),
        ("reschedule the morning digest to weekdays at 6", Change("move", "digest", None, "weekdays at 6")),
        ("pause watch one for fourteen days", Change("pause", "watch", 1, "for fourteen days")),
        ("let me know when NORTH1 is back", NewWatch("NORTH1 is back")),
        ("tell me when it's back up", NewWatch("it's back up")),
        ("tell me when NORTH1 has recovered", NewWatch("NORTH1 has recovered")),
        ("watch this modem for 24 hours", NewWatch("anything wrong on this modem", "for 24 hours")),
        ("watch NORTH1 for T4s until 6am", NewWatch("T4s on NORTH1", "until 6am")),
        ("watch NORTH1 and page me if it goes down", NewWatch("NORTH1 goes down", pings=True)),
        ("alert me on outages, and ping", NewWatch("outages", pings=True)),
        ("tell me if NORTH1 reboots tonight", NewWatch("NORTH1 reboots", "tonight")),
        ("lmk when they're back", NewWatch("they back")),
        ("stop watching NORTH1", Change("delete", "watch", None, "", "NORTH1")),
        ("unmute NORTH1", Unmute("NORTH1")),
        ("unmute", Unmute("")),
        ("wake me up if NORTH1 goes down", NewWatch("NORTH1 goes down", pings=True)),
        ("flag it if NORTH1 reboots", NewWatch("NORTH1 reboots")),
        ("tell me if T4s get to twice normal", NewWatch("T4s get to twice normal")),
        ("NORTH1 is being worked on 5am-6am so keep quiet about it", NewMute("NORTH1", "5am-6am")),
        ("hush for an hour", Hold("snoozed", "for an hour")),
        ("what have we got set up?", ListSubscriptions()),
        ("maintenance on NORTH1 is done", Unmute("NORTH1")),
    ],
)
def test_a_command_is_recognised(text, expected):
    made = command(text)
    assert (replace(made, names_asker=expected.names_asker) if isinstance(made, NewWatch) else made) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("T3s every hour yesterday", "daily T3 counts", "send me daily T3 counts", "send me T3s every hour yesterday"),
        *("show T3s every day this week", "send me the T3s for every day", "report hourly reboots on NORTH1"),
        *("digest", "daily digest", "send me the digest", "digest for NORTH1 since Monday", "digest for Friday at 7am"),
        *("which modems reboot every night at 2am?", "does NORTH1 reboot every day at 3am", "T3s on weekdays"),
        *("every night at 2am NORTH1 reboots, why?", "show modems that reboot every night at 2am"),
        *("every morning NORTH1 has T3s", "show T3s on Mondays", "make it daily", "make it every hour"),
        *("I want T3s on weekdays only", "send me T3s on weekdays last month", "I want it hourly", "run it daily"),
        *("tell me if there were any T4s yesterday", "tell me if NORTH1 has T3s", "tell me if NORTH1 is offline"),
        *("tell me if NORTH1 has any reboots", "tell me when NORTH1 last rebooted", "tell me when NORTH1 rebooted"),
        *("tell me if NORTH1 has more than 5 T3s in the last hour", "let me know if NORTH1 had T3s overnight"),
        *("tell me if any modem had more than 5 T3s in an hour", "let me know how many T3s there are"),
        *("alerts", "show alerts", "show alerts on NORTH1", "alert logs for NORTH1", "any alerts on NORTH1 today?"),
        *("tell me if NORTH1 is back", "tell me when NORTH1 came back", "weekly report", "send me the weekly report"),
        *("is there maintenance on NORTH1 tonight?", "maintenance on NORTH1 yesterday from 1am to 4am"),
        "write a ticket for NORTH1, it reboots every night at 2am",
        *("shift report since midnight", "shift summary for today", "change report since midnight"),
        *("drop #2", "remove 2", "check 3", "stop", "cancel", "watchdog resets", "maintenance on NORTH1"),
        *("what happened during maintenance on NORTH1 from 1am to 4am?", "unicast maintenance T4s"),
    ],
)
def test_a_question_is_never_taken_for_a_command(text):
    assert command(text) is None


@pytest.mark.parametrize(("text", "expected"), [("can you cc me on it", False), ("keep an eye on it", True)])
def test_what_people_ask_of_each_other_sets_no_watch(text, expected):
    assert READER.is_about_the_plant(command(text)) is expected


@pytest.mark.parametrize("words", ["the last two are back", "the other 3 modems recover", "those few come back"])
def test_the_last_few_are_the_stragglers_of_the_threads_place(words):
    assert READER.with_names(words, lambda *_: "NORTH1") == "all of NORTH1 is back"


def test_no_question_in_the_question_sets_is_a_command():
    def questions(node):
        if isinstance(node, dict):
            return [node["q"]] if "q" in node else []
        return [question for child in node for question in questions(child)] if isinstance(node, list) else []

    sets = (Path(__file__).parents[3] / "benchmarks" / "accuracy").rglob("*.yaml")
    asked = [str(q) for path in sets for q in questions(yaml.load(path.read_text(), yaml.CSafeLoader))]
    assert len(asked) > 500
    assert [question for question in asked if command(question)] == []


WORDS = """tell me if alert on digest every post mute snooze pause until for at from to 7am 25:61 0 3 999999 half an
hour hours day Monday mon-fri month 31st of the last more than > , + NORTH1 feed silent incidents between and
UTC except 1.5h tonight tomorrow 1-4am back it watch any double usual down % average SNR Nov 99999999999 -"""


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join),
    st.sampled_from(["", "alert me if ", "digest every ", "mute NORTH1 "]),
)
def test_any_words_are_read_or_refused_politely(words, opening):
    with contextlib.suppress(UserError):
        made = command(opening + words)
        if isinstance(made, NewSchedule) and made.when:
            assert Timetable.of(slots_of(made.when), "UTC").times
        elif isinstance(made, NewWatch):
            assert READER.condition(made.condition).at_least >= 1
        if period := getattr(made, "period", ""):
            assert READER.period(period, NOW, "UTC")[1] > NOW


@pytest.mark.parametrize("message", ["sticker ends 8d09, is it up?", 'fwd from care: "no internet since about 1pm"'])
def test_words_that_are_looked_up_in_the_logs_need_none_to_be_no_command(message):
    assert READER.command(message) is None
