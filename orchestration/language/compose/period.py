"""The windows of a question: those that it names, or those that it keeps or shifts from the last one."""

from datetime import datetime, timedelta

from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import Shape
from orchestration.language.compose.windows import Calendar
from orchestration.language.problems import quote, unclear
from orchestration.language.spans import having
from tools.query import Window


def read_windows(sentence: Sentence, shape: Shape, earlier: tuple[Window, ...], now: datetime) -> tuple[Window, ...]:
    items, wanted = sentence.items("time"), sentence.wanted("time")
    calendar = Calendar(sentence.text, now, is_list=any(item.is_listed for item in items))
    for word in having(sentence.spans, "shift", "then"):
        if not earlier and not items:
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
    _check_one_period_serves(sentence, shape)
    if not wanted and any(item.stance == "drop" for item in items):
        return ()
    unwanted = [item.span.value for item in items if not item.is_wanted]
    widen = sentence.has("add") and not sentence.items("event")
    return calendar.windows([item.span.value for item in wanted], unwanted, earlier, widen=widen)


def bucket_window(bucket: str, start: str, now: datetime) -> Window:
    """The hour or the day of a breakdown's row."""
    first = datetime.fromisoformat(start)
    end = first + timedelta(hours=1) if bucket == "hour" else first.astimezone(now.tzinfo) + timedelta(days=1)
    return Window(start=first, end=end)


def _check_one_period_serves(sentence: Sentence, shape: Shape) -> None:
    items, events = sentence.items("time"), sentence.items("event")
    if len(items) < 2:
        return
    is_paired = len(events) > 1 and any("event" in item.between for item in items)  # "T3s today and T4s yesterday"
    is_contrast = any(item.stance == "not" for item in items) and not sentence.has(
        "switch"
    )  # "today but not yesterday"
    is_in_both = sentence.has("both") and len(events) < 2
    if is_paired or (shape.names_entities and (is_contrast or is_in_both)):
        raise unclear(
            "I can use one period for the whole question, but not a different one for each part. "
            "Ask about one, then follow up with “which of those …”."
        )
