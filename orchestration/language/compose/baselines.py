"""The two sides of a comparison. They cover the same hours, so that half a day is never set against a whole one."""

from dataclasses import replace
from datetime import datetime, timedelta

from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.windows import Calendar
from orchestration.language.grammar.times.values import DAY, TimePhrase, ago, midnight
from orchestration.language.problems import unclear
from orchestration.language.spans import having
from tools.query.values import Window

Windows = tuple[Window, ...]


def both_sides(sentence: Sentence, windows: Windows, now: datetime) -> tuple[Windows, Windows]:
    """The period asked about, and the one that the sentence sets against it."""
    [against, *more] = having(sentence.spans, "against")
    is_a_list = any(item.index > sentence.spans.index(against) for item in sentence.items("time"))
    if more or is_a_list or len(sentence.wanted("identifier")) > 1 < len(sentence.items("event")):
        raise unclear("I compare one thing over two periods. Which two do you mean?")
    calendar = Calendar(sentence.text, now, is_list=False)
    period: TimePhrase | int = against.value
    windows = _up_to(now, windows or _implied(period, now))
    back = -period * DAY if isinstance(period, int) else _distance(windows, period, now)
    if back is None:
        assert isinstance(period, TimePhrase)
        others = _up_to(now, calendar.windows([period], [], [], widen=False))
    elif back < timedelta():  # "yesterday versus today"
        windows = _up_to(now, calendar.shifted(windows, -back.days))
        others = calendar.shifted(windows, back.days)
    elif back % DAY:
        others = tuple(Window(start=w.start and w.start - back, end=w.end and w.end - back) for w in windows)
    else:
        others = calendar.shifted(windows, -back.days)
    if others == windows:
        raise unclear("Those are the same period. What should I compare it with?")
    return windows, others


def either_side(sentence: Sentence, now: datetime) -> tuple[Windows, Windows]:
    """The time since a moment, or the length that is named, and as much time before it."""
    [phrase] = sentence.values("either_side")
    moment, _ = Calendar(sentence.text, now, is_list=False).interval(replace(phrase, mode="since", length=None))
    if moment >= now:
        raise unclear("That time hasn't come yet. Which moment do you mean?")
    length = min(phrase.length or timedelta.max, now - moment)
    return (Window(start=moment, end=moment + length),), (Window(start=moment - length, end=moment),)


def _implied(period: TimePhrase | int, now: datetime) -> Windows:
    """ "Versus last week" is about this last week, and "versus Monday" about today."""
    length = _rolling_length(period, now) if isinstance(period, TimePhrase) else None
    return (Window(start=ago(now, length) if length else midnight(now.date(), now), end=now),)


def _up_to(now: datetime, windows: Windows) -> Windows:
    return tuple(window.but(end=min(window.end or now, now)) for window in windows)


def _rolling_length(period: TimePhrase, now: datetime) -> timedelta | None:
    stretch = period.first.stretch
    if period.mode != "at" or not stretch or stretch[1] != now or stretch[0] == midnight(stretch[0].date(), now):
        return None
    return timedelta(seconds=now.timestamp() - stretch[0].timestamp())


def _distance(windows: Windows, period: TimePhrase, now: datetime) -> timedelta | None:
    """How far back the same hours lie. None when the period names hours of its own."""
    start, end = windows[0].start, windows[-1].end
    if not start or not end:
        return None
    length, point = timedelta(seconds=end.timestamp() - start.timestamp()), period.first
    if rolling := _rolling_length(period, now):
        return rolling if length <= rolling else None
    first_day, last_day = (edge.astimezone(now.tzinfo).date() for edge in (start, end - timedelta(seconds=1)))
    is_whole_day = period.mode == "at" and not (point.part or point.clock)
    if not (point.day and is_whole_day) or length > DAY + timedelta(hours=1):
        return None
    return (first_day - point.day) or (last_day - point.day)
