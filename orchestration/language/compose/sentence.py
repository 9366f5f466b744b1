"""The things that a question names, each with its stance: wanted, never, left out."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, cast

from config.knowledge import MODEM
from orchestration.language.grammar.state import WENT
from orchestration.language.problems import quote, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Span, Spans, Stretch, having, role_at, without
from tools.query.keys import FIELD, LABEL, READING
from tools.query.model import EVENTS, LINES, Aggregate, Count, Distinct, Predicate, column_of
from tools.query.values import Bounds

Stance = Literal["wanted", "not", "except", "drop"]

REFERENCES: tuple[Role, ...] = ("it", "those", "row")
_NAMED: tuple[Role, ...] = ("identifier", "event", "trait", "time", *REFERENCES)
_NEGATIONS: tuple[Role, ...] = ("not", "except", "drop")
_CONJUNCTIONS: tuple[Role, ...] = ("and", "or", "comma", "add", "also")
_GLUE: tuple[Role, ...] = (
    "article",
    "the",
    "any",
    "on",
    "for",
    "in",
    "from",
    "at",
    "over",
    "of",
    "logs",
    "lines",
    "is",
    "as",
    "times",
)
_SMALL_WORDS: tuple[Role, ...] = (
    *("the", "of", "all", "article", "any", "single", "number", "one"),
    *("other", "speaker", "is", "affected", "only", "now", "possessive", "trait"),
)


@dataclass(eq=False)
class Item:
    span: Span
    index: int
    stance: Stance = "wanted"
    between: tuple[Role, ...] = ()  # the roles since the previous item with the same role
    joint: tuple[Role, ...] = ()  # the roles since the previous name, event or trait
    is_negated_itself: bool = False  # rather than by a word before the list that it is in
    bounds: Bounds | None = None
    measure: Count | Distinct | Aggregate = field(default_factory=Count)  # what the bounds are of
    modifiers: list[int] = field(default_factory=list)  # the places of its negation and its bounds

    @property
    def words(self) -> list[int]:
        return [self.index, *self.modifiers]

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
    is_inflected = first.endswith(("ed", "ing")) and not (
        span.role == "event" and span.value and (column_of(span.value) or "").startswith(FIELD)
    )
    return span.role == "event" and not span.plural and ("verb" in span.uses or is_inflected)


def is_a_past_state(span: Span) -> bool:
    """ "Lost service" and "went down", as against "are down"."""
    return WENT in span.uses


class Sentence:
    def __init__(self, text: str, spans: Spans) -> None:
        self.text = text
        self.spans = Stretch(spans)
        self.has, self.values = self.spans.has, self.spans.values
        self.remarks: list[str] = []  # on how it was read
        self.counted_nouns: set[int] = set()  # as in "more than 5 modems"
        self.free_bounds: Bounds | None = None  # as in "make it at least 7"
        self.free_words: list[int] = []
        self._items: list[Item] = []
        self._read_stances()
        for index, span in enumerate(spans):
            if span.role == "bounds":
                self._attach_bounds(index)
        self.alternatives = self._lift_alternatives()

    def places(self, *roles: Role) -> list[int]:
        return [index for index, span in enumerate(self.spans) if span.role in roles]

    @property
    def asks_which_label(self) -> bool:
        """ "Is it an Arris?" and "are they residential or business?" ask for the label, and filter by nothing."""
        is_about_one = self.has("it", "row", "identifier") or (self.has("those", "that") and self.has("or"))
        is_yes_or_no = self.role(self.after(-1, "and", "but")) == "is" and not self.has("event", "any", "count")
        is_yes_or_no &= all(noun.value == MODEM and not noun.plural for noun in having(self.spans, "noun"))
        return is_yes_or_no and is_about_one and bool(self.labels)

    @property
    def says_ones(self) -> bool:
        """As in "the NORTH1 ones", where the grammar keeps no span for it."""
        return bool(re.search(r"(?i)\bones\b", self.text))

    @property
    def states(self) -> list[Predicate]:
        """Its conditions on state or levels."""
        traits = (item.span.value for item in (*self.items("trait"), *self.alternatives) if item.span.role == "trait")
        return [trait for trait in traits if (column_of(trait) or "").startswith(READING)]

    @property
    def labels(self) -> list[str]:
        columns = (column_of(item.span.value) or "" for item in self.items("trait"))
        return list(dict.fromkeys(column for column in columns if column.startswith(LABEL)))

    def items(self, *roles: Role) -> list[Item]:
        return [item for item in self._items if item.span.role in roles]

    def first(self, *roles: Role) -> int | None:
        return next((index for index, span in enumerate(self.spans) if span.role in roles), None)

    def after(self, index: int, *skipping: Role) -> int:
        return next((i for i in range(index + 1, len(self.spans)) if self.spans[i].role not in skipping), -1)

    def before(self, index: int, *skipping: Role) -> int:
        return next((i for i in range(index - 1, -1, -1) if self.spans[i].role not in skipping), -1)

    def role(self, index: int) -> Role:
        return role_at(self.spans, index)

    def led_by(self, index: int, *also_skipping: Role) -> Role:
        """The role of the word that introduces this one, as "which" does in "which of the three modems"."""
        return self.role(self.before(index, *_SMALL_WORDS, *also_skipping))

    def says(self, role: Role, *words: str) -> bool:
        return any(span.words in words for span in having(self.spans, role))

    @property
    def has_threshold(self) -> bool:
        return any(item.bounds for item in self.items("event"))

    def wanted(self, role: Role) -> list[Item]:
        return [item for item in self.items(role) if item.is_wanted]

    def _read_stances(self) -> None:
        negation: int | None = None
        for index, span in enumerate(self.spans):
            if span.role in _NEGATIONS:
                if negation is not None and self.role(index - 1) != "drop":
                    raise unclear("That has two negatives in a row. Can you put it the other way round?")
                negation = index
            elif span.role in ("switch", "comma") and negation == index - 1 and self.role(index - 2) in ("", "comma"):
                self.spans[negation] = self.spans[negation].but(role="courtesy")  # "no, ..."
                negation = None
            elif negation is not None and (
                span.role == "comma" or (span.role in ("and", "or", "show") and negation == index - 1)
            ):
                break
            elif span.role == "excluded":
                self._exclude_last_list(index)
            elif span.role in _NAMED:
                takes_it = negation is not None and self._can_negate(negation, index)
                self._add(index, negation if takes_it else None)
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
        is_direct = not without(between, "wired", "noun", "to", "behind", "has", "affected")
        return role in ("event", "trait") or self.role(negation) != "not" or is_direct

    def _add(self, index: int, negation: int | None) -> None:
        item = Item(self.spans[index], index)
        if conditions := self.items("identifier", "event", "trait"):
            item.joint = tuple(span.role for span in self.spans[conditions[-1].index + 1 : index])
        if previous := next(reversed(self.items(item.span.role)), None):
            item.between = tuple(span.role for span in self.spans[previous.index + 1 : index])
            continues = not item.between and self.spans[previous.index - 1].words != "non"  # "no critical T3s"
            if continues or (item.is_listed and self._list_goes_on(previous, item)):
                item.stance = previous.stance
        if negation is not None:
            item.stance, item.is_negated_itself = cast(Stance, self.role(negation)), True
            item.modifiers += [i for i in range(max(negation - 1, 0), negation + 1) if self.role(i) in _NEGATIONS]
        self._items.append(item)

    def _list_goes_on(self, previous: Item, item: Item) -> bool:
        """ "not A, B" is a correction, while "not A, B or C" is a list."""
        if {"and", "or"} & set(item.between) or previous.stance != "not":
            return True
        return self.role(self.after(item.index, "comma", item.span.role)) in ("and", "or")

    def _exclude_last_list(self, index: int) -> None:
        for item in reversed(self.items(self._items[-1].span.role) if self._items else []):
            item.stance = "except"
            item.modifiers.append(index)
            if not item.is_listed:
                return

    def _lift_alternatives(self) -> list[Item]:
        """The names and labels that "or" sets against a condition of another sort, as in "Arris, or with T4s"."""
        conditions, lifted = self.items("identifier", "event", "trait"), []
        for left, right in pairwise(conditions):
            is_unlike = left.span.role != right.span.role or (
                left.span.role == "trait" and column_of(left.span.value) != column_of(right.span.value)
            )
            if is_unlike and "or" in right.joint and (right.is_wanted or right.is_negated_itself):
                lifted += [left, right]
        for left, right in (*pairwise(conditions), *reversed(list(pairwise(conditions)))):
            if right.is_listed and right.joint == right.between and (left in lifted or right in lifted):
                lifted += [left, right]
        alternatives = [item for item in conditions if item in lifted and item.span.role != "event"]
        self._items = [item for item in self._items if item not in alternatives]
        return alternatives

    def _attach_bounds(self, index: int) -> None:
        bounds = self.spans[index].value
        events = {item.index: item for item in self.items("event")}
        next_index = self.after(index, "of", "the", "article", "logs", "lines", "affected", "aggregate")
        if bounds.low:  # a ceiling would have to find the nodes that have no such modem too
            next_index = self.after(next_index - 1, "trait") if next_index > 0 else next_index
        earlier = [item for position, item in events.items() if position < index and not item.bounds]
        measure: Count | Distinct | Aggregate = Count(LINES if self.role(index + 1) == "lines" else EVENTS)
        words, summed = [index], self.before(index, "is", "of")
        if self.role(summed) == "noun" and self.role(summed - 1) == "aggregate":  # "total X above 100"
            measure, earlier = Aggregate(self.spans[summed - 1].value, self.spans[summed].value), []
            self.spans[summed - 1] = self.spans[summed - 1].but(role="courtesy")
            self.counted_nouns.add(summed)
            words.append(summed)
        elif self.role(next_index) == "noun" and self.role(index + 1) not in ("logs", "lines"):
            noun = self.spans[next_index]
            self.counted_nouns.add(next_index)
            words.append(next_index)
            measure = Aggregate("sum", noun.value) if "amount" in noun.uses else Distinct(noun.value)
            next_index = self.after(next_index, "with", "has", "that", "which", "affected", "by", "on", "article", "in")
            earlier = earlier[-1:] if next_index not in events and self.role(index - 1) in ("on", "affected") else []
        item = events.get(next_index) or (earlier[-1] if earlier else None)
        if not item and (measure != Count() or self.role(index + 1) == "logs"):
            item = Item(self.spans[index].but(role="event", value=None), index)
            others = [other.index for other in self.items("identifier", "event", "trait") if other.index < index]
            item.joint = tuple(span.role for span in self.spans[max(others, default=index) + 1 : index])
            self._items = sorted([*self._items, item], key=lambda other: other.index)
        if not item:
            self.free_bounds, self.free_words = bounds, words
            return
        if not item.is_wanted and (bounds.high is not None or item.stance != "not"):
            raise unclear("I can't tell whether that number is a floor or a ceiling. Try “at least 5” or “at most 5”.")
        item.bounds = bounds if item.is_wanted else Bounds(high=bounds.low, strict=not bounds.strict)
        item.stance, item.measure = "wanted", measure
        item.modifiers += words
