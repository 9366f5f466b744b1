"""What form the answer takes: lines, a count, a list, a ranking or a breakdown, and of what."""

from dataclasses import dataclass, replace
from typing import Literal

from config.knowledge import MODEM, MODEM_IP, Knowledge
from orchestration.language.phrases import ANY_DEVICE, ANY_IP, ANY_MAC
from orchestration.language.problems import quote, unclear
from orchestration.language.sentence import Sentence, is_verb
from orchestration.language.spans import having
from tools.query import ATTRIBUTES, EVENTS, LINES, MAX_ROWS, Query, View

INTENTS = ("count", "which", "which_one", "who", "where", "when", "rank", "split", "periodic", "per", "show", "sorted")
SAMPLE_LINES = 5
OVER_TIME = "over_time"  # by hour or by day, whichever suits the window
_SMALL_WORDS = (
    "the",
    "of",
    "all",
    "article",
    "any",
    "single",
    "number",
    "other",
    "speaker",
    "is",
    "affected",
    "only",
    "one",
)


@dataclass(frozen=True)
class Shape:
    view: View
    subject: str | None = None
    measure: str = EVENTS
    limit: int | None = None
    order: Literal["descending", "ascending"] = "descending"

    @classmethod
    def of(cls, query: Query) -> "Shape":
        return cls(query.view, query.subject, query.measure, query.limit, query.order)

    @property
    def names_entities(self) -> bool:
        return self.view in (View.COUNT, View.LIST) and self.subject is not None and self.subject not in ATTRIBUTES


class ShapeReader:
    def __init__(self, sentence: Sentence, base: Query | None, scope_types: list[str], knowledge: Knowledge) -> None:
        self._sentence = sentence
        self._spans = sentence.spans
        self._base = base
        self._scope_types = scope_types
        self._types = knowledge.entities
        self._nouns = {
            index: self._resolve(span.value)
            for index, span in enumerate(self._spans)
            if span.role == "noun" and index not in sentence.counted_nouns and not self._is_modifier(index)
        }
        self._tallied = LINES if sentence.has("lines") else EVENTS
        self.spare_number: int | None = None

    def read(self) -> Shape:
        sentence = self._sentence
        ranks_by_event = (
            sentence.has("by") and self._nouns and self._grouping() is None and not sentence.has("affected", "sorted")
        )
        if sentence.has("rank") or (
            ranks_by_event and sentence.role(sentence.after(sentence.first("by") or 0, "count", "of", "the")) == "event"
        ):
            shape = self._ranking()
        elif sentence.has("split", "periodic", "per", "sorted") or self._grouping() is not None:
            shape = self._breakdown()
        elif (index := sentence.first("count")) is not None:
            shape = self._count(index)
        else:
            shape = self._listing()
        if shape.subject in ATTRIBUTES and shape.view in (View.LIST, View.COUNT):
            shape = replace(shape, view=View.BREAKDOWN)
        self._check_nothing_else_is_asked(shape)
        return self._with_number(shape)

    def _resolve(self, noun: str) -> str:
        if noun not in (ANY_IP, ANY_MAC, ANY_DEVICE):
            return noun
        about_cpe = self._sentence.has("behind") and bool({MODEM, MODEM_IP} & set(self._scope_types))
        if noun == ANY_IP:
            return "cpe_ip" if about_cpe or "cpe_mac" in self._scope_types else MODEM_IP
        return "cpe_mac" if about_cpe or "cpe_ip" in self._scope_types else MODEM

    def _is_modifier(self, index: int) -> bool:
        """As in "modem reboots" and "modem logs"."""
        noun, sentence = self._spans[index], self._sentence
        if (
            noun.plural
            or noun.value != MODEM
            or sentence.role(sentence.before(index, *_SMALL_WORDS)) in ("which", "rank", "per", "by")
        ):
            return False
        head = sentence.after(index, "possessive")
        touches = head > 0 and self._spans[head].start <= noun.end + 3
        return touches and (
            sentence.role(head) in ("logs", "lines") or (sentence.role(head) == "event" and self._spans[head].plural)
        )

    def _grouping(self) -> int | None:
        sentence = self._sentence
        for index in self._nouns:
            leads = sentence.role(sentence.before(index, "the", "of", "event", "wired"))
            if leads in ("per", "by") or (leads == "on" and sentence.has("split")):
                return index
        return None

    def _take(self, index: int | None) -> str | None:
        return None if index is None else self._nouns.pop(index, None)

    def _ranking(self) -> Shape:
        sentence, base = self._sentence, self._base
        ranks = having(self._spans, "rank")
        styles = {span.value for span in ranks}
        measure = None
        index: int | None
        for index in reversed(self._nouns):
            lead = sentence.before(index, "count", "of", "the", "affected", "event")
            is_tallied = sentence.role(lead) == "by" or (
                sentence.role(lead) == "rank" and self._spans[lead].value in ("most", "fewest")
            )
            has_other_subject = min(self._nouns) < index or (
                base and base.entity_subject not in (None, self._nouns[index]) and sentence.role(lead) == "rank"
            )
            if is_tallied and has_other_subject and self._nouns[index] in self._types:
                measure = self._take(index)
                break
        index = next(
            (i for i in self._nouns if sentence.role(sentence.before(i, *_SMALL_WORDS)) in ("which", "rank")), None
        )
        index = min(self._nouns, default=None) if index is None else index
        first_rank = sentence.first("rank") or 0
        if (
            having(self._spans[:first_rank], "logs", "lines")
            and index is not None
            and index > first_rank
            and sentence.role(sentence.before(first_rank, "the")) in ("for", "of", "from", "on")
        ):
            raise unclear("That is two questions in one. Ask for the ranking first, then say “show the lines for #1”.")
        is_singular = (
            index is not None and not self._spans[index].plural and sentence.role(index - 1) not in ("by", "per")
        )
        is_singular |= index is None and (
            sentence.has("who", "which_one", "one") or (sentence.has("which") and not sentence.has("is", "those"))
        )
        is_singular |= index is None and any(not span.plural for span in having(self._spans, "offender"))
        subject = self._take(index)
        if not subject and (event := self._ranked_event()):
            subject, is_singular = "kind", event == "one"
        subject = subject or (base.subject if base and not sentence.has("who") else None) or MODEM
        if measure is None and base and base.entity_subject and not sentence.items("event"):
            measure = self._inherited_measure(subject)
        limit = 1 if is_singular and "table" not in styles else None
        if not is_singular and base and base.view is View.RANK and base.limit != 1:
            limit = base.limit
        return Shape(
            View.RANK, subject, measure or self._tallied, limit, "ascending" if "fewest" in styles else "descending"
        )

    def _ranked_event(self) -> str | None:
        """ "most common fault" ranks kinds. Says whether one kind or several are asked for."""
        sentence = self._sentence
        for item in sentence.items("event"):
            lead = sentence.before(item.index, *_SMALL_WORDS)
            is_general = len(item.span.value.kinds) != 1 and not sentence.has("offender", "who", "which_one")
            if (
                is_general
                and lead >= 0
                and (
                    sentence.role(lead) == "which"
                    or (sentence.role(lead) == "rank" and self._spans[lead].value in (None, "common"))
                )
            ):
                return "several" if item.span.plural else "one"
        is_common = any(span.value == "common" for span in having(self._spans, "rank"))
        return (
            None if not is_common else "several" if any(span.plural for span in having(self._spans, "logs")) else "one"
        )

    def _inherited_measure(self, subject: str) -> str | None:
        base = self._base
        assert base
        tallied = base.subject if base.view in (View.COUNT, View.LIST) else base.measure
        return tallied if tallied != subject else None

    def _breakdown(self) -> Shape:
        sentence, base = self._sentence, self._base
        periodic = having(self._spans, "periodic")
        index = self._grouping()
        if index is None and not periodic:
            index = next((i for i, noun in self._nouns.items() if noun in ATTRIBUTES), None)
            index = max(self._nouns, default=None) if index is None and not sentence.has("per") else index
        subject = self._take(index) or next((span.value for span in periodic if span.value), None)
        if not subject and periodic:
            subject = OVER_TIME
        if not subject and sentence.has("per", "sorted"):
            subject = (base.subject if base else None) or next(iter(self._scope_types), None)
        if not subject and sentence.has("sorted"):
            return self._listing()
        if not subject and sentence.has("per"):
            raise unclear("For each what? Try “by RPD”, “by kind” or “per day”.")
        subject = subject or "kind"
        if (
            base
            and base.view is View.RANK
            and base.entity_subject
            and subject in self._types
            and not sentence.has("split", "count", "per")
        ):
            return replace(Shape.of(base), subject=subject)
        head = self._head(-1)
        measure = self._take(head if head in self._nouns and self._nouns[head] in self._types else None)
        if (
            measure is None
            and base
            and not sentence.has("logs", "lines")
            and not (sentence.items("event") and sentence.has("count"))
        ):
            measure = self._inherited_measure(subject)
        return Shape(View.BREAKDOWN, subject, measure or self._tallied)

    def _head(self, index: int) -> int | None:
        """The first thing after `index` that could be counted or listed."""
        things = (
            i
            for i in range(index + 1, len(self._spans))
            if i in self._nouns or self._spans[i].role in ("event", "logs", "lines", "times")
        )
        head = next(things, None)
        if head is not None and self._sentence.role(head) == "event" and not self._spans[head].plural:
            noun = self._sentence.after(head, "affected", "event")  # "T3 modems", "fault types"
            return noun if noun in self._nouns and self._spans[noun].plural else head
        return head

    def _count(self, index: int) -> Shape:
        sentence, base = self._sentence, self._base
        if len([span for span in having(self._spans, "count") if span.words.startswith("how")]) > 1:
            raise unclear("That is two questions in one. Ask them one at a time, or ask for a count “by kind”.")
        is_postfix = index - 1 in self._nouns or sentence.role(index - 1) in ("event", "logs", "lines")
        if is_postfix and not self._spans[index].words.startswith("how") and sentence.role(index + 1) != "of":
            head: int | None = index - 1
        else:
            head = self._head(index)
            head = self._head(-1) if head is None or (self._is_predicate(index, head) and self._nouns) else head
        if self._spans[index].words in ("how often", "how frequently"):
            return Shape(View.COUNT)
        if self._spans[index].words in ("how big", "size of") and not self._nouns:
            return Shape(View.COUNT, MODEM)
        if head in self._nouns:
            return Shape(View.COUNT, self._take(head))
        if head is not None and self._is_predicate(index, head):
            return Shape(View.COUNT, (base.entity_subject if base else None) or MODEM)
        if head is None and base:
            keeps_subject = Shape.of(base).names_entities and not sentence.has("it", "row")
            return (
                Shape(View.COUNT, base.subject)
                if keeps_subject
                else Shape(View.COUNT, measure=LINES if base.measure == LINES else EVENTS)
            )
        return Shape(View.COUNT, measure=self._tallied)

    def _is_predicate(self, asking: int, head: int) -> bool:
        """ "how many had T3s" and "how many rebooted" count modems, where "how many T3s" counts events."""
        between = self._spans[asking + 1 : head]
        if (
            head < asking
            or self._sentence.role(head) != "event"
            or having(between, "it", "row", "identifier", "speaker")
        ):
            return False
        is_entities = bool(self._base and Shape.of(self._base).names_entities and having(between, "those", "is"))
        return (
            is_verb(self._spans[head])
            or is_entities
            or bool(having(between, "has", "with", "not", "also", "affected", "bounds"))
        )

    def _listing(self) -> Shape:
        sentence, base = self._sentence, self._base
        asked = next(
            (i for i in self._nouns if sentence.role(sentence.before(i, *_SMALL_WORDS, "possessive", "it")) == "which"),
            None,
        )
        head = self._head(-1) if asked is None else asked
        wants_lines = (
            sentence.has("logs", "lines")
            and sentence.role(sentence.before(sentence.first("logs", "lines") or 0, *_SMALL_WORDS, "event"))
            in ("show", "which")
            and asked is None
        )
        if sentence.has("when", "latest", "earliest") and asked is None:
            is_one = not any(span.plural for span in having(self._spans, "event", "logs", "lines"))
            limit = 1 if is_one and sentence.has("latest", "earliest") else None
            return Shape(View.LINES, limit=limit, order="ascending" if sentence.has("earliest") else "descending")
        if head in self._nouns and not wants_lines:
            keeps_view = base and base.subject and not sentence.has(*INTENTS) and sentence.has("switch", "and")
            return (
                replace(Shape.of(base), subject=self._take(head))
                if base and keeps_view
                else Shape(View.LIST, self._take(head))
            )
        if sentence.has("who") and not wants_lines:
            return Shape(View.LIST, MODEM)
        if sentence.has("logs", "lines") and (
            not base or sentence.has("show", "which") or not sentence.items("event") or base.view is View.LINES
        ):
            return Shape(View.LINES, limit=base.limit if base and base.view is View.LINES else None)
        if not sentence.items("event") and not sentence.has("everything") and (related := self._implied_relation()):
            return Shape(View.LIST, related)
        return self._unstated()

    def _implied_relation(self) -> str | None:
        sentence = self._sentence
        levels = [self._types[name].level or 0 for name in self._scope_types]
        if not levels or sentence.items("time"):
            return None
        if len(levels) == 2 and sentence.role(0) in ("is", "has"):  # "is this modem on that node?"
            return self._scope_types[levels.index(max(levels))]
        if sentence.has("behind") and levels[0] <= 0:
            return "cpe_mac" if self._scope_types[0] in (MODEM, MODEM_IP) else MODEM
        if sentence.has("where"):
            above = [name for name, entity in self._types.items() if (entity.level or 0) > max(levels[0], 0)]
            return next(iter(above), None)
        return (
            MODEM
            if sentence.has("which") and sentence.has("is", "wired") and levels[0] and sentence.has("identifier")
            else None
        )

    def _unstated(self) -> Shape:
        sentence, base = self._sentence, self._base
        events = sentence.items("event")
        asks = sentence.first("which", "which_one")
        if asks is not None and events and (self._is_predicate(asks, events[0].index) or sentence.has("which_one")):
            return Shape(View.LIST, (base.entity_subject if base else None) or MODEM)
        is_shown = sentence.has("show", "which", "which_one", "where", "everything")
        if not base:
            return Shape(View.LINES) if is_shown or not events else Shape(View.COUNT, limit=SAMPLE_LINES)
        shape = Shape.of(base)
        if sentence.has("more") and shape.view in (View.LINES, View.RANK):
            return replace(shape, limit=min(MAX_ROWS, (shape.limit or 10) + 10))
        is_edit = sentence.has("only", "switch", "same", "narrow", "add", "except", "number") and not sentence.has(
            "those"
        )
        if not is_shown or is_edit:
            return shape
        if (events or sentence.has("everything")) and not (
            sentence.has("those") and base.entity_subject and sentence.has("with", "that")
        ):
            return Shape(View.LINES)
        if shape.view is View.COUNT:
            return Shape(View.LIST, shape.subject) if shape.subject else Shape(View.LINES)
        return replace(shape, limit=MAX_ROWS) if sentence.has("all") and not sentence.has("all_time") else shape

    def _check_nothing_else_is_asked(self, shape: Shape) -> None:
        """A spare "modems" is only scenery, and so are the stops on one modem's path. Any other noun is not."""
        sentence = self._sentence
        on_one_path = shape.view is View.LIST and not sentence.items("event") and len(self._scope_types) == 1
        for index, noun in self._nouns.items():
            lead = sentence.role(sentence.before(index, *_SMALL_WORDS))
            is_asked = lead in ("which", "rank", "per", "count", "by")
            is_scenery = noun == shape.subject or (noun == MODEM and not is_asked) or lead in ("except", "not")
            is_path = (
                on_one_path
                and noun in self._types
                and not self._types[noun].is_behind_modem
                and self._is_above_scope(noun)
            )
            has_threshold = (
                noun in self._types and any(item.bounds for item in sentence.items("event")) and not is_asked
            )
            if not (is_scenery or is_path or has_threshold):
                raise unclear(
                    f"I can't see how {quote(sentence.text, self._spans[index])} fits in. Can you ask for one thing at a time?"
                )

    def _is_above_scope(self, noun: str) -> bool:
        return (self._types[noun].level or 0) > (self._types[self._scope_types[0]].level or 0)

    def _with_number(self, shape: Shape) -> Shape:
        sentence = self._sentence
        numbers = [
            i
            for i, span in enumerate(self._spans)
            if span.role == "number" or (span.role in ("one", "single") and sentence.role(i - 1) == "rank")
        ]
        if not numbers:
            return shape
        index = numbers[0]
        number = self._spans[index].value or int(self._spans[index].role != "number")
        lead, follow = sentence.role(sentence.before(index, "the", "to")), sentence.role(index + 1)
        is_length = lead in (
            "rank",
            "latest",
            "earliest",
            "show",
            "which",
            "switch",
            "only",
            "narrow",
            "filter",
            "",
        ) or follow in ("rank", "latest", "earliest")
        is_length |= shape.view is View.RANK and follow in ("noun", "offender")
        is_whole = (
            isinstance(number, int) and 0 < number <= MAX_ROWS and len({self._spans[i].value for i in numbers}) == 1
        )
        if is_whole and is_length and shape.view in (View.RANK, View.LINES):
            return replace(shape, limit=number)
        if lead not in ("those", "all"):  # "those three" only says how many there were
            self.spare_number = index
        return shape
