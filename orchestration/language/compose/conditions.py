"""Which lines a question is about, and what each entity must have logged."""

from dataclasses import dataclass, field, replace

from config.knowledge import MODEM, Knowledge
from orchestration.language.compose.line_filters import combined, dimension, edited, leaving_out, never_meet
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.compose.shape import Shape
from orchestration.language.grammar.amounts import Bounds
from orchestration.language.problems import unclear
from orchestration.language.spans import having
from tools.query.model import LineFilter, Query, Threshold, View

Group = list[Item]  # describes one set of lines, such as "critical T3s or T4s"

_BEFORE_A_PREDICATE = ("has", "that", "which", "who", "with", "article", "any", "the", "is", "also", "affected", "on")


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


def _bounded(group: Group) -> Item | None:
    return next((item for item in group if item.bounds), None)


class ConditionReader:
    """One group of events says which lines are shown or tallied. The others are thresholds, or exclusions."""

    def __init__(self, sentence: Sentence, shape: Shape, knowledge: Knowledge) -> None:
        self._sentence = sentence
        self._shape = shape
        self._knowledge = knowledge
        self._owners: set[str] = set()

    def read(self, base: Conditions) -> Conditions:
        groups = self._groups()
        wanted = [group for group in groups if group[0].is_wanted]
        main = self._main(wanted, base)
        result = self._with_main(base, self._filter(main)) if main else base
        for group in wanted:
            if group is not main or _bounded(group):
                result = self._with_threshold(result, group)
        for group in groups:
            if not group[0].is_wanted:
                result = self._with_negative(result, group)
        if self._sentence.free_bounds and any(map(_bounded, wanted)):
            raise unclear("That gives two numbers for one condition. Which threshold do you mean?")
        if self._sentence.free_bounds:
            result = self._with_bounds(result, self._sentence.free_bounds)
        if not result.thresholds:
            return Conditions(result.lines)
        if self._shape.names_entities and (main or not base.thresholds):
            result = Conditions(thresholds=result.as_thresholds())
        return replace(result, per=self._per(base))

    def _filter(self, group: Group) -> LineFilter:
        return combined(group, self._knowledge.fault_kinds)

    def _groups(self) -> list[Group]:
        groups: list[Group] = []
        events = self._sentence.items("event")
        for position, item in enumerate(events):
            if groups and not self._starts_group(item, groups[-1], events[position:]):
                groups[-1].append(item)
            elif "or" in item.between and item.is_wanted:
                raise unclear("I can't join two different conditions with “or”. Can you ask them one at a time?")
            else:
                groups.append([item])
        return groups

    def _starts_group(self, item: Item, group: Group, rest: list[Item]) -> bool:
        previous, between = group[-1], set(item.between)
        if item.stance != previous.stance or "noun" in between or not (item.span.value and previous.span.value):
            return True
        is_alike = dimension(item.span.value) == dimension(previous.span.value)
        if not item.is_wanted:
            return bool(between) and not (is_alike and item.is_listed)
        if (item.bounds and "bounds" in between) or (_bounded(group) and (item.bounds or between & {"any", "article"})):
            return True
        if between == {"comma"}:  # a list's last conjunction speaks for it
            between = {role for later in rest if later.is_listed for role in later.between}
        if between & {"or", "per"} or self._sentence.has("combined") or (between == {"comma"} and not is_alike):
            return False
        if between & {"and", "also", "add", "but", "comma"}:
            return self._shape.names_entities or self._describes_entities(group[0]) or "has" in between
        is_general = self._knowledge.fault_kinds in (item.span.value.kinds, previous.span.value.kinds)
        return is_alike and bool(between) and not is_general and not item.span.value.texts  # "with T3s that rebooted"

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
            or spans[owner].value == self._shape.measure
            or self._sentence.role(owner - 1) in ("by", "per")
        ):
            return False
        has_relative_clause = having(spans[owner : item.index], "that", "which", "who", "with")
        return bool(has_relative_clause and having(spans[:owner], "logs", "lines", "event"))

    def _main(self, wanted: list[Group], base: Conditions) -> Group | None:
        sentence = self._sentence
        if self._shape.names_entities:
            narrows = sentence.has("also") or (sentence.has("that", "with") and sentence.has("only", "narrow", "but"))
            is_extra = narrows and (base.lines or base.thresholds)
            return wanted[0] if len(wanted) == 1 and not is_extra and not _bounded(wanted[0]) else None
        free = [group for group in wanted if group[0].span.value and not self._describes_entities(group[0])]
        anchors = (
            sentence.first("by") if self._shape.view is View.RANK else None,
            sentence.first("rank", "count", "show"),
        )
        anchor = next((index for index in anchors if index is not None), 0)
        return next((group for group in free if group[0].index > anchor), next(iter(free), None))

    def _with_main(self, base: Conditions, named: LineFilter) -> Conditions:
        if not base.thresholds or not self._shape.names_entities:
            return self._with_lines(base, edited(base.lines, named, self._sentence))
        candidates = [t for t in base.thresholds if t.at_most != 0] or list(base.thresholds)
        if len(candidates) > 1:
            raise unclear(
                "The last question had several conditions, and I can't tell which to change. Can you ask it in full?"
            )
        changed = candidates[0].but(lines=edited(candidates[0].lines, named, self._sentence))
        return Conditions(thresholds=tuple(changed if t is candidates[0] else t for t in base.thresholds))

    def _with_lines(self, base: Conditions, lines: LineFilter) -> Conditions:
        """A threshold on the very lines that are tallied follows them."""
        return Conditions(lines, tuple(t.but(lines=lines) if t.lines == base.lines else t for t in base.thresholds))

    def _with_threshold(self, base: Conditions, group: Group) -> Conditions:
        threshold = Threshold(lines=self._filter(group), at_least=1)
        if (item := _bounded(group)) and item.bounds:
            threshold = threshold.but(measure=item.measure, **item.bounds._asdict())
        self._note_owner(group[0])
        is_swap = (
            self._sentence.has("switch")
            and len(base.thresholds) == 1
            and len(self._sentence.items("event")) == len(group)
        )
        kept = () if is_swap else tuple(t for t in base.thresholds if t.lines != threshold.lines)
        return Conditions(base.lines, (*kept, threshold))

    def _with_negative(self, base: Conditions, group: Group) -> Conditions:
        unwanted, item = self._filter(group), group[0]
        name = dimension(unwanted)
        if item.stance == "drop" and set(getattr(base.lines, name)) == set(getattr(unwanted, name)):
            return replace(base, lines=base.lines.but(**{name: ()}))
        is_replaced = "instead" in self._sentence.values("except") or (
            item.stance == "not" and self._sentence.has("switch")
        )
        if is_replaced and self._sentence.wanted("event"):
            return base  # "I meant T4s, not T3s"
        if self._rules_out_entities(item, base.lines, unwanted):
            self._note_owner(item)
            return replace(base, thresholds=(*base.thresholds, Threshold(lines=unwanted, at_most=0)))
        if base.thresholds and not base.lines:
            narrowed = (t if t.at_most == 0 else t.but(lines=leaving_out(t.lines, unwanted)) for t in base.thresholds)
            return Conditions(thresholds=tuple(narrowed))
        return self._with_lines(base, leaving_out(base.lines, unwanted))

    def _rules_out_entities(self, item: Item, lines: LineFilter, unwanted: LineFilter) -> bool:
        """ "never a T4" rules out modems, where "other than T4s" only rules out lines."""
        sentence = self._sentence
        if item.stance != "not":  # "except the modems that rebooted"
            return sentence.role(sentence.before(item.index, *_BEFORE_A_PREDICATE)) in ("noun", "those")
        has_no_other_sense = never_meet(lines, unwanted) and self._owner(item) is not None
        return self._shape.names_entities or self._describes_entities(item) or has_no_other_sense

    def _with_bounds(self, base: Conditions, bounds: Bounds) -> Conditions:
        thresholds = base.as_thresholds()
        bounded = [t for t in thresholds if t.at_least > 1 or t.at_most] or [t for t in thresholds if t.at_most != 0]
        if len(bounded) != 1:
            raise unclear("I can't tell what that number counts. Try “more than 5 T3s”.")
        return replace(base, thresholds=tuple(t.but(**bounds._asdict()) if t is bounded[0] else t for t in thresholds))

    def _note_owner(self, item: Item) -> None:
        if (owner := self._owner(item)) is not None:
            self._owners.add(self._sentence.spans[owner].value)

    def _per(self, base: Conditions) -> str:
        types = self._knowledge.entities
        owners = self._owners | ({base.per} if base.per and self._sentence.has("also", "those") else set())
        per = next(iter(owners), None) or base.per or self._shape.subject
        if len(owners) > 1 or per not in types:
            raise unclear("What should that be true of? Try “which modems had more than 5 T3s?”.")
        return MODEM if types[per].is_behind_modem else per
