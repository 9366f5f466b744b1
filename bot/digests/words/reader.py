"""Tells a command from a question. What could be either is a question, which changes nothing."""

from bot.digests.commands import Command
from bot.digests.words.managing import management_in
from bot.digests.words.phrases import COURTESY
from bot.digests.words.schedules import schedule_in
from bot.digests.words.timetables import TimetableReader
from bot.digests.words.watches import watch_in

_LONGEST_COMMAND = 500


def command_in(text: str, timetables: TimetableReader) -> Command | None:
    if len(text) > _LONGEST_COMMAND:
        return None
    text = COURTESY.sub("", " ".join(text.replace("\u2019", "'").replace("`", "").split()))
    text = timetables.numerals.in_digits(text)
    when = timetables.find(text)
    return management_in(text) or watch_in(text, when) or schedule_in(text, when)
