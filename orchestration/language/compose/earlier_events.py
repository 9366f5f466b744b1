"""Follow-ups that use the last question's events without naming them: "how many had both?", "other way round"."""

from orchestration.language.grammar.order import Order
from orchestration.language.problems import unclear
from orchestration.language.spans import Pattern, Span, Spans, having, without
from tools.query.keys import KIND
from tools.query.model import Follows, Having, Is, Predicate, Query, Where, leaves, values_of

_HAD_BOTH = Pattern("(has|with|wired) both (?= then|time|stop|$)")


def with_earlier_events(spans: Spans, last: Query | None) -> Spans:
    if having(spans, "reverse"):
        return _reversed(spans, last.where if last else ())
    if last and (found := _HAD_BOTH.search(spans)) and not having(spans, "event"):
        both, kinds = spans[found[1] - 1], values_of(KIND, last.lines)
        if len(kinds) != 2:
            raise unclear("Both of what? Name the two, as in “modems with both T3s and T4s”.")
        first, second = (_event(both, Is(KIND, (kind,))) for kind in kinds)
        return [
            both.but(role="undo", value=KIND),
            *spans[: found[0]],
            both.but(role="has"),
            both,
            first,
            both.but(role="and"),
            second,
            *spans[found[1] :],
        ]
    return spans


def _reversed(spans: Spans, where: Where) -> Spans:
    """The gap that was allowed between the two stays, unless the message gives another."""
    word = having(spans, "reverse")[0]
    lines = [*where, *(part for p in where if isinstance(p, Having) for part in p.measure.where)]
    orders, kinds = [p for p in leaves(*lines) if isinstance(p, Follows)], values_of(KIND, lines)
    if len(orders) != 1 or len(orders[0].other) != 1 or not kinds or orders[0] not in lines:
        raise unclear("Which two events should change places? Try “a reboot followed by a T4”.")
    [order], rest = orders, [word.but(role="switch"), *without(spans, "reverse")]
    if having(spans, "ordering"):
        return [
            s.but(value=Order(s.value.side, s.value.within or order.within)) if s.role == "ordering" else s
            for s in rest
        ]
    first = [span.value for span in having(spans, "event")]
    if order.reverse and first == [*order.other] and having(spans, "row", "earliest"):  # "..., reboot first"
        rest = without(rest, "event", "row", "earliest")
    elif first:
        raise unclear("I can't tell which event comes first. Try “a reboot followed by a T4”.")
    ordering = word.but(role="ordering", value=Order("before" if order.reverse else "after", order.within))
    return [*rest, _event(word, order.other[0]), ordering, _event(word, Is(KIND, kinds))]


def _event(word: Span, predicate: Predicate) -> Span:
    return word.but(role="event", value=predicate, plural=True)
