"""Composes a sentence into a Query, or into an edit of the thread's last one."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from config.knowledge import MODEM
from orchestration.language.conditions import ConditionReader, Conditions
from orchestration.language.memory import Memory
from orchestration.language.problems import Choice, quote, reworded, unclear
from orchestration.language.scopes import ScopeReader, merge_scopes
from orchestration.language.sentence import Sentence
from orchestration.language.shape import INTENTS, OVER_TIME, Shape, ShapeReader
from orchestration.language.spans import having
from orchestration.language.windows import Calendar
from tools.query import EVENTS, LINES, TIME_BUCKETS, LineFilter, Query, Scope, View, Window
from tools.store.dataset import Dataset

_EDITS = ("switch", "undo", "drop", "add", "narrow", "same", "shift", "then", "which_one", "more")
_HOURLY_UP_TO = timedelta(days=2)


class Composer:
    def __init__(self, sentence: Sentence, memory: Memory | None, now: datetime, data: Dataset) -> None:
        self._sentence = sentence
        self._now = now
        self._data = data
        self._knowledge = data.knowledge
        self._scopes = ScopeReader(sentence, memory, data)
        self._named = self._scopes.named()
        self._memory = memory if memory and self._edits(memory) else None

    @property
    def follows_up(self) -> bool:
        return self._memory is not None

    def compose(self) -> Query:
        sentence = self._sentence
        if not self._memory:
            self._check_stands_alone()
        base = self._undone(self._memory.query) if self._memory else None
        named = self._named + self._scopes.pointed_at({span.value for span in having(sentence.spans, "noun")})
        for container in having(sentence.spans, "container"):
            named = self._scopes.containing(named or (base.scopes if base else ()), container.value)
        those = self._scopes.those()
        pointed = [scope for scope in [*named, *([those] if those else [])] if not scope.excluded]
        shape = self._shape(base, [scope.entity_type for scope in pointed or (base.scopes if base else ())])
        if base and self._asks_about_wiring(shape, base, pointed):
            base = None
        query = Query(view=shape.view, zone=str(self._now.tzinfo), dataset=self._data.name)
        earlier = self._narrowed_to(those, base, shape) if base else query.but(scopes=(those,) if those else ())
        conditions = self._conditions(shape, earlier)
        query = query.but(
            **vars(shape),
            scopes=merge_scopes(earlier.scopes, named, sentence),
            windows=self._windows(earlier.windows, shape),
            lines=conditions.lines,
            thresholds=conditions.thresholds,
            thresholds_per=conditions.per,
            zone=base.zone if base and not sentence.has("zone") and not sentence.items("time") else query.zone,
        )
        return self._finished(query)

    def _edits(self, memory: Memory) -> bool:
        """Whether this leans on the last question, rather than being a complete new one."""
        sentence, last = self._sentence, memory.query
        events = [item for item in sentence.items("event") if item.is_wanted]
        has_scope = any(not scope.excluded for scope in self._named)
        has_time, has_noun = (
            bool(sentence.items("time")) or sentence.has("all_time", "everywhere"),
            sentence.has("noun", "who", "offender"),
        )
        if sentence.has("afresh"):
            return False
        if sentence.has("row") or (sentence.has("it") and not has_scope) or self._those_point_back():
            return True
        is_stated = sentence.has(*INTENTS) or (sentence.role(0) in ("is", "has", "any") and has_scope)
        is_full = is_stated and events and (has_scope or has_noun) and has_time
        if sentence.role(0) in ("and", "but", "only", "except", "not") or (
            sentence.has(*_EDITS)
            and not is_full
            and not (
                is_stated
                and events
                and (has_scope or has_noun)
                and not sentence.has("switch", "undo", "same", "shift", "then")
            )
        ):
            return not (sentence.role(0) == "and" and is_full and has_scope)
        if not is_stated:
            return not (has_scope and ((events and has_time) or sentence.has("logs", "lines", "noun")))
        if events:
            repeats_last = len(events) == 1 and events[0].span.value == last.lines
            return not (
                has_scope
                or has_time
                or (has_noun and not repeats_last)
                or (sentence.has("periodic") and not repeats_last)
            )
        if sentence.items("event") and has_noun:
            return False
        if has_scope:
            is_the_lines = (
                sentence.has("logs", "lines") and sentence.role((sentence.first("logs", "lines") or 0) - 1) == "the"
            )
            was_listed = bool(memory.table and set(self._named[0].values) <= set(memory.table.names))
            return (is_the_lines and was_listed) or not (
                has_noun or sentence.has("logs", "lines", "where", "everything")
            )
        return not (has_time and has_noun and any(span.value == "worst" for span in having(sentence.spans, "rank")))

    def _those_point_back(self) -> bool:
        """In "which modems rebooted, list them" it points within the message."""
        sentence = self._sentence
        index = sentence.first("those")
        before = sentence.spans[:index] if index is not None else None
        return (
            before is not None
            and not having(before, "identifier")
            and not (having(before, "comma") and having(before, "noun") and having(before, "event"))
        )

    def _check_stands_alone(self) -> None:
        sentence = self._sentence
        has_subject = sentence.has("identifier", "event", "noun", "logs", "lines", "everything", "offender")
        if (
            (self._those_point_back()
            and not sentence.has("identifier"))
            or not has_subject
            or sentence.has("undo", "shift")
        ):
            raise unclear(
                "That sounds like a follow-up, but I have no earlier question here to build on.", examples=True
            )

    def _undone(self, query: Query) -> Query:
        """The last query, less the filters that this message drops."""
        sentence = self._sentence
        dropped = {span.value for span in having(sentence.spans, "undo", "whichever")}
        if "filter" in dropped:
            present = [
                name
                for name, there in (
                    ("scope", query.scopes),
                    ("kind", query.lines.kinds),
                    ("severity", query.lines.severities),
                    ("text", query.lines.texts),
                    ("day", query.windows),
                )
                if there
            ]
            if len(present) > 1:
                words = {"scope": "everywhere", "day": "drop the time filter"}
                raise unclear(
                    "Which filter should I drop?",
                    *(
                        Choice(label=(label := words.get(name, f"drop the {name} filter")), question=label)
                        for name in present
                    ),
                )
            dropped |= set(present)
        if "filters" in dropped:
            dropped |= {"scope", "kind", "severity", "text", "day", "threshold"}
        if sentence.has("everything") or (
            sentence.has("all")
            and sentence.has("logs", "lines")
            and not sentence.items("event")
            and not sentence.has("the", "those")
        ):
            dropped |= {"kind", "severity", "threshold"}
        if (
            sentence.has("everywhere")
            or dropped & {MODEM}
            or any(
                name in self._knowledge.entities
                and self._knowledge.entities[name].is_place
                and not any(s.entity_type == name for s in query.scopes)
                for name in dropped
            )
        ):
            dropped.add("scope")
        cleared = {"kind": "kinds", "severity": "severities", "text": "texts"}
        fields = [name for what, name in cleared.items() if what in dropped]
        lines = query.lines.but(
            **dict.fromkeys(
                fields + [f"without_{name}" for name in (cleared.values() if "exclusion" in dropped else fields)], ()
            )
        )
        if "threshold" in dropped and query.thresholds and not lines and "kind" not in dropped:
            lines = query.thresholds[0].lines
        return query.but(
            scopes=tuple(
                s
                for s in query.scopes
                if not dropped & {"scope", s.entity_type, "exclusion" if s.excluded else "scope"}
            ),
            lines=lines,
            windows=() if sentence.has("all_time") or dropped & set(TIME_BUCKETS) else query.windows,
            thresholds=() if "threshold" in dropped else query.thresholds,
            limit=None if "limit" in dropped else query.limit,
        )

    def _shape(self, base: Query | None, scope_types: list[str]) -> Shape:
        sentence = self._sentence
        reader = ShapeReader(sentence, base, scope_types, self._knowledge)
        shape = reader.read()
        if reader.spare_number is None:
            return shape
        number = sentence.spans[reader.spare_number]
        counts_events = sentence.role(reader.spare_number + 1) in ("event", "times") or (base and base.thresholds)
        wordings = (
            [f"{words} {number.value}" for words in ("at least", "more than", "exactly")] if counts_events else []
        )
        choices = (
            Choice(label=words, question=reworded(sentence.text, number.start, number.end, words)) for words in wordings
        )
        raise unclear(f"What does {quote(sentence.text, number)} mean here?", *choices)

    def _asks_about_wiring(self, shape: Shape, base: Query, pointed: list[Scope]) -> bool:
        """ "which RPD is it on?" has nothing to do with the events or the window that led to it."""
        sentence = self._sentence
        if (
            not shape.names_entities
            or not pointed
            or sentence.items("event", "time")
            or sentence.has("affected", "then")
        ):
            return False
        if not sentence.has("noun", "who", "where", "behind") or (
            sentence.has("only", "narrow", "except") and not sentence.has("wired")
        ):
            return False
        if sentence.has("those") and (
            sentence.has("identifier") or all(scope.entity_type == shape.subject for scope in pointed)
        ):
            return False
        repeats_it = (
            shape.subject == base.subject
            and sentence.has("switch", "and", "same")
            and not sentence.has("is", "wired", "has")
        )
        return not repeats_it

    def _narrowed_to(self, those: Scope | None, base: Query, shape: Shape) -> Query:
        sentence = self._sentence
        asks_anew = bool(sentence.items("event"))
        if (
            those
            and not those.excluded
            and (asks_anew or base.is_topology)
            and (asks_anew or sentence.items("time") or not shape.names_entities)
        ):
            return base.but(scopes=(those,), lines=LineFilter(), thresholds=(), thresholds_per=None)
        if those and (those.excluded or base.view is View.RANK or sentence.items("time")):
            return base.but(scopes=(*(s for s in base.scopes if not s.from_last_answer or those.excluded), those))
        if not those and asks_anew and sentence.has("those") and (base.lines or base.thresholds):
            per = sentence.items("those")[0].span.value or (shape.subject if shape.names_entities else None)
            if per and (
                sentence.items("those")[0].span.value or not sentence.has("is")
            ):  # "those modems", after a count of their events
                return base.but(lines=LineFilter(), thresholds=Conditions.of(base).as_thresholds(), thresholds_per=per)
        if self._named and self._memory and self._memory.query.scopes and not sentence.has("only", "narrow", "those"):
            return base.but(
                scopes=tuple(
                    s for s in base.scopes if not (s.from_last_answer and any(not n.excluded for n in self._named))
                )
            )
        return base

    def _conditions(self, shape: Shape, earlier: Query) -> Conditions:
        sentence = self._sentence
        base = Conditions.of(earlier)
        if self._scopes.picked_row and self._scopes.picked_row[0] in ("kind", "severity"):
            attribute, name = self._scopes.picked_row
            base = Conditions(
                base.lines.but(**{"kinds" if attribute == "kind" else "severities": (name,)}), base.thresholds, base.per
            )
        styles = {span.value for span in having(sentence.spans, "rank")}
        means_faults = (
            shape.view is View.RANK
            and styles
            and not (base.lines or base.thresholds)
            and not sentence.has("logs", "lines")
            and "busiest" not in styles
        )
        if (
            means_faults
            and (shape.measure in (EVENTS, LINES) or sentence.has("affected") or "worst" in styles)
            and not any(item.is_wanted for item in sentence.items("event"))
        ):
            base = Conditions(LineFilter(kinds=self._knowledge.fault_kinds))
        adds_to_those = bool(
            base.thresholds and sentence.has("those") and not earlier.lines and sentence.items("event")
        )
        conditions = ConditionReader(sentence, shape, self._knowledge).read(Conditions() if adds_to_those else base)
        if not adds_to_those:
            return conditions
        if shape.names_entities:
            return Conditions(LineFilter(), base.thresholds + conditions.as_thresholds(), base.per)
        return Conditions(conditions.lines, base.thresholds + conditions.thresholds, base.per)

    def _windows(self, earlier: tuple[Window, ...], shape: Shape) -> tuple[Window, ...]:
        sentence, calendar = self._sentence, Calendar(self._sentence.text, self._now)
        if self._scopes.picked_row and self._scopes.picked_row[0] in TIME_BUCKETS:
            bucket, name = self._scopes.picked_row
            start = datetime.fromisoformat(name)
            end = (
                start + timedelta(hours=1)
                if bucket == "hour"
                else start.astimezone(ZoneInfo(str(self._now.tzinfo))) + timedelta(days=1)
            )
            return (Window(start=start, end=end),)
        for shift in having(sentence.spans, "shift"):
            if not earlier:
                raise unclear(
                    f"The last question named no day, so I can't tell what {quote(sentence.text, shift)} is. Which day?"
                )
            return calendar.shifted(earlier, shift.value)
        items = sentence.items("time")
        if not items:
            if sentence.has("then") and not earlier:
                raise unclear(f"Which time do you mean by {quote(sentence.text, having(sentence.spans, 'then')[0])}?")
            return earlier
        wanted = [item for item in items if item.is_wanted]
        compares = any(item.stance == "not" for item in items) and wanted and not sentence.has("switch")
        is_paired = (
            any("event" in item.between for item in items)
            and sentence.role(items[0].index - 1) != ""
            and len(sentence.items("event")) > 1
        )
        if is_paired or (
            shape.names_entities
            and len(items) > 1
            and (compares or (sentence.has("both") and len(sentence.items("event")) < 2))
        ):
            raise unclear(
                "I can use one period for the whole question, but not a different one for each part. Ask about one, then follow up with “which of those …”."
            )
        unwanted = [item.span.value for item in items if not item.is_wanted]
        if not wanted and any(item.stance == "drop" for item in items):
            return ()
        return calendar.windows(
            [item.span.value for item in wanted],
            unwanted,
            earlier,
            widen=sentence.has("add") and not sentence.items("event"),
        )

    def _finished(self, query: Query) -> Query:
        sentence, types = self._sentence, self._knowledge.entities
        if query.subject == OVER_TIME:
            is_short = query.windows and all(
                w.start and w.end and w.end - w.start <= _HOURLY_UP_TO for w in query.windows
            )
            query = query.but(subject="hour" if is_short else "day")
        identifiers = [item for item in sentence.items("identifier") if item.is_wanted]
        if (
            any("event" in item.between and {"and", "or"} & set(item.between) for item in identifiers)
            and len(sentence.items("event")) > 1
        ):
            raise unclear("That asks about different events in different places. Can you ask about each in turn?")
        tallied = query.subject if query.view in (View.RANK, View.BREAKDOWN) else None
        for name in (tallied, query.measure):
            if name in types and types[name].is_behind_modem and query.lines.kinds:
                raise unclear(
                    f"Events are logged for modems, not for {types[name].plural}. Ask about modems, then about their {types[name].plural}."
                )
        if query.measure == query.subject:
            query = query.but(measure=EVENTS)
        return query
