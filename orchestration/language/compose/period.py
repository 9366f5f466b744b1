"""The windows of a question: those that it names, or those that it keeps or shifts from the last one."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.compose.shape import Shape
from orchestration.language.compose.windows import Calendar
from orchestration.language.grammar.times.values import TimePhrase
from orchestration.language.problems import NotAQueryError, Problem, quote, unclear
from orchestration.language.spans import having
from tools.query.model import Threshold
from tools.query.values import Window


def since_the_repair(sentence: Sentence, now: datetime) -> tuple[Window, ...]:
    """A repair that is known only by its day counts from the end of it: that day's faults are why it was made."""
    repair, times = sentence.first("repair"), sentence.items("time")
    for item in times:
        if item.span.value.mode == "since" and item.span.value.first.day and not item.span.value.first.clock:
            sentence.remarks.append("I counted from the start of that day, so some may be from before the repair.")
    if repair is None and times:
        return read_windows(sentence, (), now)
    dated = [item for item in times if repair is not None and item.index > repair] or times
    if not dated:
        message = "When was the repair? Reply with a time, such as “yesterday 3pm”."
        end = sentence.spans[-1 if repair is None else repair].end
        lead = sentence.text[:end] + " since the repair" * (repair is None)
        raise NotAQueryError(Problem(status="clarify", message=message, around_a_time=(lead, sentence.text[end:])))
    said = dated[0]
    phrase: TimePhrase = said.span.value
    onwards = phrase if phrase.mode == "since" else replace(phrase, mode="after")
    first, last = Calendar(sentence.text, now, is_list=False).interval(onwards)
    start = last if phrase.second else first
    if start >= now or len(times) > 1:
        raise unclear("I need the time of the repair, and no other. Ask again with it, as in “since 10am”.")
    if phrase.mode != "since" and not phrase.first.clock and start != phrase.first.moment:
        sentence.remarks.append(f"I counted from the end of {quote(sentence.text, said.span)}, not knowing the hour.")
    return (Window(start=start, end=now),)


def read_windows(sentence: Sentence, earlier: tuple[Window, ...], now: datetime) -> tuple[Window, ...]:
    items, wanted = sentence.items("time"), sentence.wanted("time")
    calendar = Calendar(sentence.text, now, is_list=any(item.is_listed for item in items))
    for word in having(sentence.spans, "shift", "then"):
        if not earlier and all(item.span.value.first.lacks_day for item in items):
            raise unclear(f"Which time do you mean by {quote(sentence.text, word)}?")
        if word.role == "shift" and not items:
            return calendar.shifted(earlier, word.value)
        if word.role == "shift":
            raise unclear(f"I can't combine {quote(sentence.text, word)} with another time. Which day do you mean?")
        if len(wanted) == 1 and (day := wanted[0].span.value.first.day) and earlier and earlier[0].start:
            return calendar.shifted(
                earlier, (day - earlier[0].start.astimezone(now.tzinfo).date()).days
            )  # "same hours on Monday"
    if not items:
        return earlier
    if not wanted and any(item.stance == "drop" for item in items):
        if not earlier:
            raise unclear(f"Should I leave out {quote(sentence.text, items[0].span)}? If so, say “except”.")
        return ()
    unwanted = [item.span.value for item in items if not item.is_wanted]
    widen = sentence.has("add") and not sentence.items("event")
    return calendar.windows([item.span.value for item in wanted], unwanted, earlier, widen=widen)


def bucket_window(bucket: str, start: str, now: datetime) -> Window:
    """The hour or the day of a breakdown's row."""
    first = datetime.fromisoformat(start)
    end = first + timedelta(hours=1) if bucket == "hour" else first.astimezone(now.tzinfo) + timedelta(days=1)
    return Window(start=first, end=end)


def needs_a_period_each(sentence: Sentence, shape: Shape) -> bool:
    items, events = sentence.items("time"), sentence.items("event")
    is_paired = len(events) > 1 and any("event" in item.between for item in items)  # "T3s today and T4s yesterday"
    is_contrast = any(item.stance == "not" for item in items) and not sentence.has(
        "switch"
    )  # "today but not yesterday"
    is_in_both = sentence.has("both") and len(events) < 2
    return len(items) > 1 and (is_paired or (shape.names_entities and (is_contrast or is_in_both)))


def with_a_period_each(
    thresholds: tuple[Threshold, ...], sentence: Sentence, shape: Shape, now: datetime
) -> tuple[Threshold, ...]:
    times, events = sentence.items("time"), sentence.items("event")
    if len(events) == 1 == len(thresholds):
        thresholds = tuple(
            thresholds[0] if time.is_wanted else Threshold(lines=thresholds[0].lines, at_most=0) for time in times
        )
        events *= len(times)
    else:
        by_order = [item.span.role for item in sorted(times + events, key=lambda item: item.index)]
        alternates = all(first != second for first, second in pairwise(by_order)) and all(
            time.is_wanted for time in times
        )
        thresholds = _in_order_of(events, thresholds) if alternates else ()
    if not shape.names_entities or not len(thresholds) == len(times) == len(events):
        raise unclear(
            "I can't tell which period goes with which part. Ask about one, then follow up with “which of those …”."
        )
    calendar = Calendar(sentence.text, now, is_list=False)
    periods = (calendar.windows([time.span.value], [], [], widen=False) for time in times)
    return tuple(threshold.but(windows=windows) for threshold, windows in zip(thresholds, periods, strict=True))


def _in_order_of(events: list[Item], thresholds: tuple[Threshold, ...]) -> tuple[Threshold, ...]:
    def is_for(threshold: Threshold, event: Item) -> bool:
        return bool(threshold.lines == event.span.value and (threshold.at_most != 0) == event.is_wanted)

    return tuple(threshold for event in events for threshold in thresholds if is_for(threshold, event))
