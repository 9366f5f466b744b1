"""Percentages. The sentence is cut in two: the whole, and the part of it that is asked about."""

from collections.abc import Sequence

from config.knowledge import MODEM
from orchestration.language.compose.clues import counted_column
from orchestration.language.compose.combining import dimension
from orchestration.language.compose.conditions import Conditions
from orchestration.language.compose.sentence import is_verb
from orchestration.language.problems import unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, Spans, Stretch, having, role_at
from tools.query.model import Predicate, Query, Select, Share, Where, is_having, is_scope, tests_line

_CONDITIONS: tuple[Role, ...] = ("event", "trait", "identifier", "time", "row", "bounds")
_HEADS: tuple[Role, ...] = ("noun", "event", "logs", "lines", "those", "everywhere")
_OWNER = Pattern("(event|trait|identifier) possessive? (?= share of|share (in|on)|as? article? share)")
_OF_A_STATE = Pattern("trait (?= share (for|of) the? (trait|identifier))")
# It names only the whole: "as a percentage of the Hitrons", "what percent of all lines is that?".
_OF_THE_LAST_ANSWER = Pattern(
    "^ and? (that|it)? as article? share of [^ is has with]+ $|share of [^ is has]+ is (that|it) $"
)
_VERBS: tuple[Role, ...] = ("is", "has", "affected", "that", "with", "wired", "from", "not")


def whole_and_part(spans: Spans, *, in_thread: bool) -> tuple[Spans, Spans]:
    """Where and when go with the whole, unless they are all that the part has."""
    if in_thread and _OF_THE_LAST_ANSWER.search(spans):
        whole = spans[:-2] if role_at(spans, len(spans) - 2) == "is" else spans
        return [*whole, whole[-1].but(role="same", value=None, start=whole[-1].end)], []
    if (owner := _OWNER.search(spans)) and having(spans[owner[1] :], *_HEADS):  # "Arris's share of the modems"
        start = owner[0] - (role_at(spans, owner[0] - 1) in ("except", "not"))
        return spans[:start] + spans[owner[1] :], spans[start : owner[0] + 1]
    if of_state := _OF_A_STATE.search(spans):  # "offline percentage for Arris"
        return spans[: of_state[0]] + spans[of_state[1] :], spans[slice(*of_state)]
    share = spans.index(having(spans, "share")[0])
    leading = having(spans[:share], "event", "trait", "identifier")
    is_the_subject = role_at(spans, 0) not in ("of", "on", "for", "in") and not having(spans[:share], "comma", "rank")
    if leading and is_the_subject and (role_at(spans, share + 1) == "of" or spans[share].words.endswith(" of")):
        return [span for span in spans if span not in leading], leading  # "T4s make up what percent of all faults?"
    cut = _start_of_part(spans)
    groups = {index + step for index, span in enumerate(spans) if span.role in ("by", "per") for step in (0, 1)}
    groups = {index for index in groups if "noun" in (role_at(spans, index), role_at(spans, index + 1))}
    after = Stretch(span for index, span in enumerate(spans) if index >= cut and index not in groups)
    is_of_events = after.has("event") or any(not dimension(s.value).startswith("time") for s in having(after, "trait"))
    framing: tuple[Role, ...] = ("identifier", "time", "all_time", "row") if is_of_events else ("all_time",)
    if after.has("identifier", "trait"):
        framing += ("time",)
    moved = {
        index + step
        for index in range(cut, len(spans))
        for step in (0, *[-1] * (role_at(spans, index - 1) in ("except", "or")))
        if spans[index].role in (*framing, "share", "rank", "periodic")
    }
    whole = [span for index, span in enumerate(spans) if index < cut or index in moved | groups]
    return whole, [span for span in spans if span not in whole]


def _start_of_part(spans: Spans) -> int:
    share = spans.index(having(spans, "share")[0])
    conditions = [index for index, span in enumerate(spans) if span.role in _CONDITIONS]
    is_fronted = role_at(spans, 0) == "of" and any(
        index < share for index in conditions
    )  # "of the T3s, what share ..."
    head = share if is_fronted else next((i for i in range(share, len(spans)) if spans[i].role in _HEADS), share)
    if head == share and not is_fronted and not having(spans[share:], *_CONDITIONS):
        head = next((i for i, span in enumerate(spans) if span.role in _HEADS), share)  # "modems with T3s, in percent"
    while role_at(spans, head + 1) in ("noun", "logs", "lines") or (
        role_at(spans, head) == role_at(spans, head + 1) == "event" and not is_verb(spans[head + 1])
    ):
        head += 1
    later = [i for i, span in enumerate(spans) if i > head and (i in conditions or (span.role == "it" and span.value))]
    verbs = [
        index
        for index in range(head + 1, later[-1] + 1 if later else 0)
        if spans[index].role in _VERBS or (spans[index].role == "event" and is_verb(spans[index]))
    ]
    # The last verb that follows a finished phrase is the main one: "modems with T3s *also had* T4s".
    starts = [i for i in verbs if i - 1 not in verbs and not having(spans[i - 1 : i], "and", "or", "but", "ordering")]
    finite = [i for i in starts if spans[i].role not in ("with", "from", "not", "affected")]
    if starts:
        return (finite or starts)[-1]
    is_split = having(spans, "by", "per", "periodic") and spans[head].role != "noun"
    return (
        len(spans)
        if is_split or not later
        else next((i for i in later if spans[i].role in ("event", "trait")), later[0])
    )


def unfolded(query: Query) -> Query:
    """The rows that make up the part: what "which ones?" and "show the lines" go on to."""
    if not isinstance(query.measure, Share):
        return query
    part = query.measure.part
    return query.without(*_giving_way(query)).narrowed(*part)


def _giving_way(query: Query) -> Where:
    """What the whole says of events, where the part does too. A follow-up that names events means the part's."""
    assert isinstance(query.measure, Share)
    part = Select(query.measure.part)
    names = set(map(dimension, part.where))
    return tuple(p for p in query.where if dimension(p) in names or (part.having and (is_having(p) or tests_line(p))))


def refolded(edited: Query, earlier: Query) -> Query:
    """The share again, after a follow-up edited its unfolded form."""
    assert isinstance(earlier.measure, Share) and isinstance(edited.measure, Share)
    was = Select(earlier.measure.part)
    names = set(map(dimension, was.where))
    part = tuple(
        p
        for p in edited.where
        if p not in earlier.where or p in was.where
        if dimension(p) in names
        or (was.scopes and is_scope(p))
        or (was.lines and tests_line(p))
        or (was.having and is_having(p))
    )
    return edited.without(*part).narrowed(*_giving_way(earlier)).but(measure=edited.measure.but(part=part))


def with_part(query: Query, part: Where, whole: Sequence[Predicate]) -> Query:
    """With none named, "as a percentage" takes what the last question asked of its modems, or else its place.

    `whole` are the conditions that the message itself puts on the whole.
    """
    assert isinstance(query.measure, Share)
    share, counted = query.measure, counted_column(query)
    if not part and (counted or not query.group_by):
        asked = query.without(*whole)
        logged = (*asked.lines, *asked.having) if counted or asked.lines != query.lines else ()
        part = logged or tuple(p for p in asked.among if not is_scope(p)) or (() if query.group_by else query.scopes)
        query = query.without(*part)
    if not part and not query.group_by:
        raise unclear(
            "A percentage of what? Try “what percent of faults were T3s?” or “what percent of modems rebooted?”."
        )
    if counted:
        chosen = Select(part)
        part = (*chosen.context, *Conditions.of(chosen).as_having(counted or MODEM))
    return query.but(measure=share.but(part=part))
