"""The things that a question names, each with its stance: wanted, never, left out."""

from dataclasses import dataclass
from typing import Literal, cast

from orchestration.language.grammar.amounts import Bounds
from orchestration.language.problems import quote, unclear
from orchestration.language.spans import Span, Spans, Stretch, having, role_at, without
from tools.query.model import EVENTS, LINES, LineFilter

Stance = Literal["wanted", "not", "except", "drop"]

REFERENCES = ("it", "those", "row")
_NAMED = ("identifier", "event", "time", *REFERENCES)
_NEGATIONS = ("not", "except", "drop")
_CONJUNCTIONS = ("and", "or", "comma", "add", "also")
_GLUE = ("article", "the", "any", "on", "for", "in", "from", "at", "over", "of", "logs", "lines", "is", "as", "times")
_SMALL_WORDS = (
    *("the", "of", "all", "article", "any", "single", "number", "one"),
    *("other", "speaker", "is", "affected", "only", "now", "possessive"),
)


@dataclass
class Item:
    span: Span
    index: int
    stance: Stance = "wanted"
    between: tuple[str, ...] = ()  # the roles since the previous item with the same role
    bounds: Bounds | None = None
    measure: str = EVENTS  # what the bounds count

    @property
    def is_wanted(self) -> bool:
        return self.stance == "wanted"

    @property
    def is_listed(self) -> bool:
        """It is the next in a list such as "A, B or C"."""
        roles = set(self.between)
        return bool(roles & set(_CONJUNCTIONS)) and roles <= {*_CONJUNCTIONS, *_GLUE, "both", "combined"}


def is_verb(span: Span) -> bool:
    first = span.words.split()[0]
    return span.role == "event" and not span.plural and ("verb" in span.uses or first.endswith(("ed", "ing")))


class Sentence:
    def __init__(self, text: str, spans: Spans) -> None:
        self.text = text
        self.spans = Stretch(spans)
        self.has, self.values = self.spans.has, self.spans.values
        self.remarks: list[str] = []  # on how it was read
        self.counted_nouns: set[int] = set()  # as in "more than 5 modems"
        self.free_bounds: Bounds | None = None  # as in "make it at least 7"
        self._items: list[Item] = []
        self._read_stances()
        for index, span in enumerate(spans):
            if span.role == "bounds":
                self._attach_bounds(index)

    def items(self, *roles: str) -> list[Item]:
        return [item for item in self._items if item.span.role in roles]

    def first(self, *roles: str) -> int | None:
        return next((index for index, span in enumerate(self.spans) if span.role in roles), None)

    def after(self, index: int, *skipping: str) -> int:
        return next((i for i in range(index + 1, len(self.spans)) if self.spans[i].role not in skipping), -1)

    def before(self, index: int, *skipping: str) -> int:
        return next((i for i in range(index - 1, -1, -1) if self.spans[i].role not in skipping), -1)

    def role(self, index: int) -> str:
        return role_at(self.spans, index)

    def led_by(self, index: int, *also_skipping: str) -> str:
        """The role of the word that introduces this one, as "which" does in "which of the three modems"."""
        return self.role(self.before(index, *_SMALL_WORDS, *also_skipping))

    def says(self, role: str, *words: str) -> bool:
        return any(span.words in words for span in having(self.spans, role))

    @property
    def has_threshold(self) -> bool:
        return any(item.bounds for item in self.items("event"))

    def wanted(self, role: str) -> list[Item]:
        return [item for item in self.items(role) if item.is_wanted]

    def _read_stances(self) -> None:
        negation: int | None = None
        for index, span in enumerate(self.spans):
            if span.role in _NEGATIONS:
                if negation is not None and self.role(index - 1) != "drop":
                    raise unclear("That has two negatives in a row. Can you put it the other way round?")
                negation = index
            elif span.role in ("switch", "comma") and negation == index - 1:
                negation = None  # "no, I meant ..."
            elif span.role == "excluded":
                self._exclude_last_list()
            elif span.role in _NAMED:
                takes_it = negation is not None and self._can_negate(negation, index)
                self._add(index, self.spans[negation].role if negation is not None and takes_it else None)
                negation = None if takes_it else negation
        if negation is not None:
            raise unclear(
                f"I can't tell what {quote(self.text, self.spans[negation])} applies to. What should I leave out?"
            )

    def _can_negate(self, negation: int, index: int) -> bool:
        role = self.role(index)
        if role in ("it", "those"):
            return (
                self.role(self.after(index, "has", "is", "that", "with", "on", "in", "from", "which", "who"))
                not in _NAMED
            )
        between = without(self.spans[negation + 1 : index], *_GLUE)
        return role == "event" or self.role(negation) != "not" or not without(between, "wired", "noun", "to", "behind")

    def _add(self, index: int, negated_by: str | None) -> None:
        item = Item(self.spans[index], index)
        if previous := next(reversed(self.items(item.span.role)), None):
            item.between = tuple(span.role for span in self.spans[previous.index + 1 : index])
            continues = not item.between and self.spans[previous.index - 1].words != "non"  # "no critical T3s"
            if continues or (item.is_listed and self._list_goes_on(previous, item)):
                item.stance = previous.stance
        item.stance = cast(Stance, negated_by or item.stance)
        self._items.append(item)

    def _list_goes_on(self, previous: Item, item: Item) -> bool:
        """ "not A, B" is a correction, while "not A, B or C" is a list."""
        if {"and", "or"} & set(item.between) or previous.stance != "not":
            return True
        return self.role(self.after(item.index, "comma", item.span.role)) in ("and", "or")

    def _exclude_last_list(self) -> None:
        for item in reversed(self.items(self._items[-1].span.role) if self._items else []):
            item.stance = "except"
            if not item.is_listed:
                return

    def _attach_bounds(self, index: int) -> None:
        bounds = self.spans[index].value
        events = {item.index: item for item in self.items("event")}
        next_index = self.after(index, "of", "the", "article", "logs", "lines", "affected")
        earlier = [item for position, item in events.items() if position < index and not item.bounds]
        measure = LINES if self.role(index + 1) == "lines" else EVENTS
        if self.role(next_index) == "noun" and self.role(index + 1) not in ("logs", "lines"):
            self.counted_nouns.add(next_index)
            measure = self.spans[next_index].value
            next_index = self.after(next_index, "with", "has", "that", "which", "affected", "by", "on", "article", "in")
            earlier = earlier[-1:] if next_index not in events and self.role(index - 1) in ("on", "affected") else []
        item = events.get(next_index) or (earlier[-1] if earlier else None)
        if not item and (measure != EVENTS or self.role(index + 1) == "logs"):
            item = Item(self.spans[index].but(role="event", value=LineFilter()), index)
            self._items = sorted([*self._items, item], key=lambda other: other.index)
        if not item:
            self.free_bounds = bounds
        elif item.is_wanted:
            item.bounds, item.measure = bounds, measure
        elif bounds.at_most is None and item.stance == "not":
            item.stance, item.bounds, item.measure = "wanted", Bounds(at_most=bounds.at_least - 1), measure
        else:
            raise unclear("I can't tell whether that number is a floor or a ceiling. Try “at least 5” or “at most 5”.")
