"""Questions about state and levels: "is it up?", "since when?", "what is its SNR?", "at 4:30 yesterday"."""

from datetime import datetime, timedelta

from config.knowledge import MODEM
from orchestration.language.compose.clues import Clues, list_of
from orchestration.language.compose.sentence import Sentence, is_a_past_state
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.state import OFFLINE, ONLINE
from orchestration.language.problems import Choice, declined, unclear
from orchestration.language.spans import having
from tools.query.keys import CHANNEL, FIELD, MAC_STATE, OUT_OF_SPEC, POLLED_CHANNEL, READING, SINCE, STATE, is_reading
from tools.query.model import (
    Aggregate,
    AsOf,
    Compare,
    Distinct,
    Form,
    Is,
    Query,
    Select,
    column_of,
    form_of,
    leaves,
    values_of,
)
from tools.query.values import Bounds, Window
from tools.store.dataset import Dataset
from tools.store.readings import LEVELS

_LOGGED_CHANNELS = {CHANNEL, f"{FIELD}us_channel", f"{FIELD}ds_channel"}


def output_of(clues: Clues) -> Select | None:
    """None unless it asks for the state or the levels of some modems that it names."""
    sentence, types = clues.sentence, clues.knowledge.entities
    if "card" in sentence.values("diagnose"):
        return None
    is_of_devices = any(not types[name].is_place for name in clues.scope_types)
    is_of_state = bool(sentence.states) or _is_of_state(clues.base)
    is_by_age = sentence.has("extreme") or (
        sentence.has("earliest", "latest") and not (is_of_devices or sentence.has("when"))
    )
    if is_by_age and is_of_state and not sentence.has("event", "logs", "lines", "diagnose"):
        is_plural = any(span.plural for span in having(sentence.spans, "noun"))
        _take_modems(clues)
        return Select(
            group_by=(MODEM,),
            measure=Aggregate("min", SINCE),
            is_ranked=True,
            limit=None if is_plural else 1,
            order="ascending" if "longest" in sentence.values("extreme") or sentence.has("earliest") else "descending",
        )
    asks_since = sentence.has("when", "lasting") and not sentence.has("event", "logs", "lines")
    if asks_since and (is_of_state or (is_of_devices and sentence.has("ended"))):
        _take_modems(clues)
        return list_of(MODEM, STATE, SINCE)
    asks_if_in_spec = is_of_devices and sentence.role(0) == "is" and {*map(column_of, sentence.states)} == {OUT_OF_SPEC}
    if asks_if_in_spec or (sentence.has("levels") and not sentence.has("rank", "count")):
        _take_modems(clues)
        levels = (c.key for c in clues.catalogue if c.is_level)
        return list_of(MODEM, *[OUT_OF_SPEC] * asks_if_in_spec, *levels)
    if is_a_yes_or_no(sentence) and is_of_devices and not _is_of_a_period(sentence):
        _take_modems(clues)
        return list_of(MODEM, STATE, *[SINCE] * any(is_a_past_state(item.span) for item in sentence.items("trait")))
    return None


def is_a_yes_or_no(sentence: Sentence) -> bool:
    """ "Is X up?" filters nothing of a modem, and of a place it asks which modems are not."""
    only_states = sentence.states and set(sentence.states) <= {ONLINE, OFFLINE}
    is_of_many = any(s.plural and not s.words.startswith("every") for s in sentence.spans if s.role == "noun")
    is_of_many &= not (sentence.has("all") and sentence.states == [ONLINE])
    return bool(only_states) and not (
        is_of_many or sentence.has("count", "which", "who", "rank", "share", "by", "per", "event")
    )


def _is_of_a_period(sentence: Sentence) -> bool:
    """ "Was it offline yesterday?" is whether it was at any poll. "At 2pm" is a moment."""
    return _is_ever(sentence) or any(item.span.value.mode != "around" for item in sentence.items("time"))


def _is_ever(sentence: Sentence) -> bool:
    """Earlier releases wrote "over all time" at the end of questions about now, and saved them."""
    return any(span.words != "all time" for span in having(sentence.spans, "all_time"))


def _take_modems(clues: Clues) -> None:
    for index in [index for index, noun in clues.nouns.items() if noun in (MODEM, STATE)]:
        clues.nouns.take(index)


def _is_of_state(query: Query | None) -> bool:
    columns = (*query.columns, *map(column_of, query.where)) if query else ()
    return any(column in (STATE, MAC_STATE) for column in columns)


def is_of_readings(query: Query) -> bool:
    measured = getattr(query.measure, "column", "")
    part = getattr(query.measure, "part", ())
    columns = (*query.columns, *query.group_by, measured, *map(column_of, leaves(*query.where, *part)))
    return any((column or "").startswith(READING) for column in columns)


def settled(query: Query, sentence: Sentence, now: datetime) -> Query:
    if not isinstance(query, Select) or not is_of_readings(query):
        return query.without(*(p for p in query.where if isinstance(p, AsOf)))
    is_of_devices = any(scope.column == MODEM or scope.column.endswith(("_ip", "_mac")) for scope in query.scopes)
    both = [p for p in query.where if set(values_of(STATE, [p])) == {*ONLINE.values, *OFFLINE.values}]
    if both and sentence.wanted("time") and sentence.has("now"):
        raise unclear("That is two moments. Ask about one, then follow up with “which of those are online now?”.")
    if both and query.subject in (MODEM, STATE) and not is_of_devices:  # "how many are up, and how many down?"
        query = query.without(*both).but(group_by=(STATE,), measure=Distinct(MODEM), columns=())
    elif STATE in query.columns and is_of_devices and not any(scope.from_last_answer for scope in query.scopes):
        query = query.without(ONLINE, OFFLINE, *both)
    elif OUT_OF_SPEC in query.columns and is_of_devices:
        query = query.without(*(p for p in query.where if column_of(p) == OUT_OF_SPEC))
    elif (
        is_a_yes_or_no(sentence)
        and form_of(query) is Form.LIST
        and sentence.role(0) in ("is", "identifier")
        and (query.scopes or sentence.labels)
    ):
        query = query.without(ONLINE).narrowed(OFFLINE).but(columns=())
    times = sentence.wanted("time")
    if sentence.states and _is_ever(sentence) and not (times or query.lines or query.having):
        return query.during(Window(end=now))  # "has it ever been offline?"
    if not times and sentence.has("then") and any(isinstance(p, AsOf) for p in query.where):
        return query.during()  # "at that point"
    if not times or query.lines or query.having:
        return query
    query = query.without(*(p for p in query.where if isinstance(p, AsOf)))
    window = query.windows[0]
    fell = [p for p in query.where if column_of(p) == SINCE and not sentence.states]  # a follow-up moves its period
    if fell or any(is_a_past_state(item.span) for item in sentence.items("trait")):  # "went down today, still out"
        query = query.without(*fell)
        start, end = (edge.timestamp() if edge else None for edge in (window.start, window.end))
        was_of_an_age = any(isinstance(p, Compare) and p.bounds.low is None for p in fell)  # "for over 3 hours"
        if was_of_an_age and length_of(times[0].span):
            return query.during().narrowed(Compare(SINCE, Bounds(high=start)))
        return query.during().narrowed(Compare(SINCE, Bounds(start, None if window.end == now else end)))
    if sentence.states and sentence.says("now", "right now", "at the moment") and (window.end or now) >= now:
        return query.during()  # "on X today. Who is down right now?"
    if len(times) == 1 and times[0].span.value.mode == "around" and window.start and window.end:
        return query.during().narrowed(AsOf(window.start + (window.end - window.start) / 2))
    if times[0].span.value.mode == "since" and OFFLINE in query.where and not sentence.has("all_time"):
        asked = sentence.text.rstrip("?. ")
        went = asked.replace(sentence.text[slice(*_state_at(sentence))], "went offline")
        raise unclear(
            "Do you mean those that are still offline, or any that were at some point?",
            Choice(label="still offline", question=f"{went} and are still offline"),
            Choice(label="at any point", question=f"{asked} at any point"),
        )
    return query


def _state_at(sentence: Sentence) -> tuple[int, int]:
    span = next(item.span for item in sentence.items("trait") if item.span.value in (OFFLINE, ONLINE))
    return span.start, span.end


def by_polled_channel(query: Query, data: Dataset) -> Query:
    """A level's channel is the one that was polled, and not one that some line of the modem names."""
    tested = [p for p in query.where if isinstance(p, Is) and p.column in _LOGGED_CHANNELS]
    is_of_a_level = isinstance(query.measure, Aggregate) and is_reading(query.measure.column)
    if not is_of_a_level or not (tested or _LOGGED_CHANNELS & set(query.group_by)) or set(query.lines) - set(tested):
        return query
    if not (data.polls.has_channels and data.polls.last):
        raise declined("None of the stored polls gives levels by channel. Ask by modem, place or label.")
    query = query.without(*tested).narrowed(*(p.but(column=POLLED_CHANNEL) for p in tested))
    query = query.but(group_by=tuple(POLLED_CHANNEL if c in _LOGGED_CHANNELS else c for c in query.group_by))
    moment = next((p.moment for p in query.where if isinstance(p, AsOf)), data.polls.last).replace(
        second=0, microsecond=0
    )
    last_hour = Window(start=moment - timedelta(minutes=59), end=moment + timedelta(minutes=1))
    return query.without(*(p for p in query.where if isinstance(p, AsOf))).during(*query.windows or (last_hour,))


def with_polled_levels(query: Query, sentence: Sentence, data: Dataset) -> Query:
    """ "Its levels" are those that the polls have."""
    lacking = {READING + name for name in LEVELS if name not in data.polls.measures} - sentence.values("noun")
    return query.but(columns=tuple(c for c in query.columns if c not in lacking) or query.columns)
