"""Which lines a question is about, and what each entity must have logged."""

from dataclasses import dataclass, field
from typing import Any

from config.knowledge import MODEM, Knowledge
from orchestration.language.problems import unclear
from orchestration.language.sentence import Item, Sentence
from orchestration.language.shape import Shape
from orchestration.language.spans import having
from tools.query import ATTRIBUTES, LineFilter, Query, Threshold, View

_DIMENSIONS = {"kinds": "without_kinds", "severities": "without_severities", "texts": "without_texts"}


@dataclass(frozen=True)
class Conditions:
    lines: LineFilter = field(default_factory=LineFilter)
    thresholds: tuple[Threshold, ...] = ()
    per: str | None = None

    @classmethod
    def of(cls, query: Query) -> "Conditions":
        return cls(query.lines, query.thresholds, query.thresholds_per)

    def as_thresholds(self) -> tuple[Threshold, ...]:
        is_covered = not self.lines or any(threshold.lines == self.lines for threshold in self.thresholds)
        return self.thresholds if is_covered else (Threshold(lines=self.lines, at_least=1), *self.thresholds)


def _dimension(lines: LineFilter) -> str | None:
    return next((name for name in _DIMENSIONS if getattr(lines, name)), None)


def _union(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(first + second))


def _minus(values: tuple[Any, ...], unwanted: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(value for value in values if value not in unwanted)


def _leaving_out(lines: LineFilter, unwanted: LineFilter) -> LineFilter:
    named = [name for name in _DIMENSIONS if getattr(unwanted, name)]
    if len(named) > 1:
        raise unclear("I can leave out a kind or a severity, but not only where they meet. Which one should go?")
    return lines.but(**{_DIMENSIONS[n]: _union(getattr(lines, _DIMENSIONS[n]), getattr(unwanted, n)) for n in named})


def _changes_nothing(lines: LineFilter, unwanted: LineFilter) -> bool:
    return bool(lines.kinds and unwanted.kinds) and not set(lines.kinds) & set(unwanted.kinds)


class ConditionReader:
    def __init__(self, sentence: Sentence, shape: Shape, knowledge: Knowledge) -> None:
        self._sentence = sentence
        self._shape = shape
        self._knowledge = knowledge
        self._owners: set[str] = set()

    def read(self, base: Conditions) -> Conditions:
        groups = self._groups()
        wanted = [group for group in groups if group[0].is_wanted]
        main = self._main(wanted, base)
        lines, thresholds = self._with_main(self._filter(main), base) if main else (base.lines, base.thresholds)
        for group in wanted:
            if group is not main or self._bounded(group):
                thresholds = self._with_threshold(thresholds, group)
        for group in groups:
            if not group[0].is_wanted:
                lines, thresholds = self._with_negative(group, lines, thresholds)
        if bounds := self._sentence.free_bounds:
            thresholds = self._with_bounds(Conditions(lines, thresholds), bounds.at_least, bounds.at_most)
        if thresholds and self._shape.names_entities and (not base.thresholds or main):
            lines, thresholds = LineFilter(), Conditions(lines, thresholds).as_thresholds()
        return Conditions(lines, thresholds, self._per(base) if thresholds else None)

    def _groups(self) -> list[list[Item]]:
        """A group describes one set of lines, such as "critical T3s or T4s"."""
        groups: list[list[Item]] = []
        events = self._sentence.items("event")
        for position, item in enumerate(events):
            if groups and not self._starts_group(item, groups[-1], events[position:]):
                groups[-1].append(item)
            else:
                if "or" in item.between and item.is_wanted:
                    raise unclear("I can't join two different conditions with “or”. Can you ask them one at a time?")
                groups.append([item])
        return groups

    def _starts_group(self, item: Item, group: list[Item], rest: list[Item]) -> bool:
        sentence, previous = self._sentence, group[-1]
        if (
            item.stance != previous.stance
            or "noun" in item.between
            or "apart" in item.between
            or not previous.span.value
        ):
            return True
        if not item.is_wanted:
            return bool(item.between) and (
                _dimension(item.span.value) != _dimension(previous.span.value) or not item.is_listed
            )
        if item.bounds and (self._bounded(group) or "bounds" in item.between):
            return True
        conjunctions = set(item.between)
        if conjunctions == {"comma"}:  # the list's last conjunction speaks for it
            conjunctions = {role for later in rest for role in later.between if later.is_listed}
        if "or" in conjunctions:
            return False
        is_same_dimension = _dimension(item.span.value) == _dimension(previous.span.value)
        if not conjunctions & {"and", "also", "add", "but", "comma"}:
            is_general = self._knowledge.fault_kinds in (item.span.value.kinds, previous.span.value.kinds)
            return is_same_dimension and bool(item.between) and not is_general and not item.span.value.texts
        if sentence.has("combined") or (
            self._bounded(group)
            and item.is_listed
            and not sentence.has("both", "per")
            and item.span.plural
            and sentence.has("add")
        ):
            return False
        if conjunctions <= {"comma"} and not is_same_dimension:
            return False
        return self._shape.names_entities or self._describes_entities(group[0]) or "has" in item.between

    def _bounded(self, group: list[Item]) -> Item | None:
        return next((item for item in group if item.bounds), None)

    def _owner(self, item: Item) -> int | None:
        """The noun that the event describes, as in "modems that rebooted"."""
        sentence = self._sentence
        for index in range(item.index - 1, -1, -1):
            span = sentence.spans[index]
            if span.role == "noun" and span.value in self._knowledge.entities and index not in sentence.counted_nouns:
                return index
        return None

    def _describes_entities(self, item: Item) -> bool:
        """ "logs for modems that rebooted" are those modems' logs, and not just the reboots."""
        spans, owner = self._sentence.spans, self._owner(item)
        if (
            owner is None
            or not having(spans[:owner], "logs", "lines", "event")
            or spans[owner].value == self._shape.measure
        ):
            return False
        return bool(having(spans[owner : item.index], "that", "which", "who", "with")) and self._sentence.role(
            owner - 1
        ) not in ("by", "per")

    def _main(self, wanted: list[list[Item]], base: Conditions) -> list[Item] | None:
        """The group that says which lines are shown or tallied."""
        sentence = self._sentence
        if self._shape.names_entities:
            is_extra = (base.lines or base.thresholds) and (
                sentence.has("also") or (sentence.has("that", "with") and sentence.has("only", "narrow", "but"))
            )
            return wanted[0] if len(wanted) == 1 and not is_extra and not self._bounded(wanted[0]) else None
        free = [group for group in wanted if group[0].span.value and not self._describes_entities(group[0])]
        anchor = sentence.first("by") if self._shape.view is View.RANK else None
        anchor = sentence.first("rank", "count", "show", "split") if anchor is None else anchor
        return next((group for group in free if group[0].index > (anchor or 0)), free[0] if free else None)

    def _filter(self, group: list[Item]) -> LineFilter:
        lines: LineFilter = group[0].span.value
        for previous, item in zip(group, group[1:], strict=False):
            name = _dimension(item.span.value) or "kinds"
            known, named = getattr(lines, name), getattr(item.span.value, name)
            is_joined = bool({"and", "or", "add", "also"} & set(item.between))
            if is_joined and name != _dimension(previous.span.value) and not (known and name == "severities"):
                raise unclear("I can't add a severity and a kind of event together. Which one do you want first?")
            if name == "kinds" and not is_joined and self._knowledge.fault_kinds in (known, named) and known:
                merged = tuple(kind for kind in known if kind in named)
                if not merged:
                    raise unclear(
                        "That kind of event isn't a fault, so it has no failures to count. Ask for it by name alone."
                    )
            elif name == "severities" and not item.between and known:
                merged = min(known, named, key=len) if set(known) & set(named) else _union(known, named)
            else:
                merged = _union(known, named)
            lines = lines.but(**{name: merged}, any_text=lines.any_text or (name == "texts" and "or" in item.between))
        return lines

    def _with_main(self, named: LineFilter, base: Conditions) -> tuple[LineFilter, tuple[Threshold, ...]]:
        if not base.thresholds or not self._shape.names_entities:
            follows = tuple(
                t.but(lines=self._edited(t.lines, named)) if t.lines == base.lines else t for t in base.thresholds
            )
            return self._edited(base.lines, named), follows
        positive = [threshold for threshold in base.thresholds if threshold.at_most != 0]
        if len(base.thresholds) > 1 and len(positive) != 1:
            raise unclear(
                "The last question had several conditions, and I can't tell which to change. Can you ask it in full?"
            )
        changed = positive[0] if positive else base.thresholds[0]
        return LineFilter(), tuple(
            t.but(lines=self._edited(t.lines, named)) if t is changed else t for t in base.thresholds
        )

    def _edited(self, lines: LineFilter, named: LineFilter) -> LineFilter:
        sentence = self._sentence
        is_added = sentence.has("add", "also")
        is_switched = (sentence.has("switch") or sentence.role(0) == "and") and not sentence.has(
            "only", "narrow", "those", "add"
        )
        if is_switched and not named.texts:
            lines = LineFilter(texts=lines.texts, any_text=lines.any_text, without_texts=lines.without_texts)
        for name, opposite in _DIMENSIONS.items():
            if values := getattr(named, name):
                known, left_out = getattr(lines, name), getattr(lines, opposite)
                if is_added and not known and not left_out and lines and not sentence.has("those"):
                    raise unclear("I can't add a severity and a kind of event together. Can you ask for it on its own?")
                if is_added and (name != "texts" or not sentence.has("those")):
                    values = () if left_out and not known else _union(known, values)
                elif name == "texts" and sentence.has("those", "narrow"):
                    values = _union(known, values)
                is_general = len(getattr(named, name)) > len(left_out) and not is_added
                lines = lines.but(
                    **{
                        name: values,
                        opposite: left_out
                        if is_general and len(values) > 1
                        else _minus(left_out, getattr(named, name)),
                    }
                )
        return lines.but(any_text=named.any_text or is_added) if named.texts else lines

    def _with_threshold(self, thresholds: tuple[Threshold, ...], group: list[Item]) -> tuple[Threshold, ...]:
        threshold = Threshold(lines=self._filter(group), at_least=1)
        if (item := self._bounded(group)) and item.bounds:
            threshold = threshold.but(measure=item.measure, **item.bounds._asdict())
        self._note_owner(group[0])
        is_switched = self._sentence.has("switch") and len(self._sentence.items("event")) == len(group)
        return (
            *(t for t in thresholds if t.lines != threshold.lines and not (is_switched and len(thresholds) == 1)),
            threshold,
        )

    def _with_negative(
        self, group: list[Item], lines: LineFilter, thresholds: tuple[Threshold, ...]
    ) -> tuple[LineFilter, tuple[Threshold, ...]]:
        unwanted, item, sentence = self._filter(group), group[0], self._sentence
        name = _dimension(unwanted) or "kinds"
        if item.stance == "drop" and set(getattr(lines, name)) == set(getattr(unwanted, name)):
            return lines.but(**{name: ()}), thresholds
        lead = sentence.before(
            item.index, "has", "that", "which", "who", "with", "article", "any", "the", "is", "also", "affected", "on"
        )
        names_owner = sentence.role(lead) in ("noun", "those") and item.stance != "not"
        is_never = item.stance == "not" and (self._shape.names_entities or self._describes_entities(item))
        is_correction = item.stance == "not" and sentence.has("switch")
        if is_correction:
            return lines, thresholds
        if (
            is_never
            or names_owner
            or (item.stance == "not" and _changes_nothing(lines, unwanted) and self._owner(item) is not None)
        ):
            self._note_owner(item)
            return lines, (*thresholds, Threshold(lines=unwanted, at_most=0))
        if thresholds and not lines:
            return lines, tuple(
                t.but(lines=_leaving_out(t.lines, unwanted)) if t.at_most != 0 else t for t in thresholds
            )
        return _leaving_out(lines, unwanted), tuple(
            t.but(lines=_leaving_out(lines, unwanted)) if t.lines == lines else t for t in thresholds
        )

    def _with_bounds(self, conditions: Conditions, at_least: int, at_most: int | None) -> tuple[Threshold, ...]:
        thresholds = conditions.as_thresholds()
        changed = [t for t in thresholds if t.at_least > 1 or t.at_most] or [t for t in thresholds if t.at_most != 0]
        if len(changed) != 1:
            raise unclear("I can't tell what that number counts. Try “more than 5 T3s”.")
        return tuple(t.but(at_least=at_least, at_most=at_most) if t is changed[0] else t for t in thresholds)

    def _note_owner(self, item: Item) -> None:
        if (owner := self._owner(item)) is not None:
            self._owners.add(self._sentence.spans[owner].value)

    def _per(self, base: Conditions) -> str:
        subject = self._shape.subject
        owners = self._owners | (
            {base.per} if base.per and base.thresholds and self._sentence.has("also", "those") else set()
        )
        if len(owners) > 1 or (not owners and not base.per and subject in ATTRIBUTES):
            raise unclear(
                "I can apply a threshold to modems, RPDs and the like, one type at a time. Which should it be?"
            )
        if not owners and not base.per and not subject:
            raise unclear("What should that be true of? Try “which modems had more than 5 T3s?”.")
        per = next(iter(owners), None) or base.per or subject or MODEM
        return MODEM if self._knowledge.entities[per].is_behind_modem else per
