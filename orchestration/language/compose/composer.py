"""Composes a sentence into edits: of an empty Query, or of the thread's last one."""

from dataclasses import replace
from datetime import datetime, timedelta

from config.knowledge import MODEM
from orchestration.language.compose import findings, incidents, readings, shares
from orchestration.language.compose.checks import check_answerable
from orchestration.language.compose.clues import OVER_TIME, counted_column, lists_things
from orchestration.language.compose.combining import dimension
from orchestration.language.compose.conditions import ConditionReader, Conditions
from orchestration.language.compose.continuity import among_those, asks_about_wiring, check_stands_alone, is_follow_up
from orchestration.language.compose.draft import Draft
from orchestration.language.compose.earlier_events import with_earlier_events
from orchestration.language.compose.nesting import with_rankings_nested
from orchestration.language.compose.omissions import with_topic
from orchestration.language.compose.outputs import read_output
from orchestration.language.compose.period import bucket_window, covers_all_time, read_period
from orchestration.language.compose.revaluing import with_new_value, with_numbers_named
from orchestration.language.compose.scopes import ScopeReader, with_scopes
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.spending import check_all_are_spent, words_of_the_output
from orchestration.language.compose.traits import said_of_every_modem, with_traits
from orchestration.language.compose.undoing import without_dropped
from orchestration.language.grammar.references import LAST_ROW, THE_INCIDENT
from orchestration.language.memory import Memory
from orchestration.language.problems import unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Spans, having
from tools.query.keys import BY_DAY, BY_HOUR, ELEMENT, KIND, LABEL, bucket_length, is_of_line
from tools.query.model import (
    Aggregate,
    Count,
    Define,
    Diagnose,
    Diagnosis,
    Distinct,
    Form,
    Is,
    Query,
    Rate,
    Select,
    Share,
    Where,
    column_of,
    form_of,
    is_scope,
    of_kind,
    values_of,
)
from tools.query.normal import normalised
from tools.query.values import MAX_ROWS, Window
from tools.store.dataset import Dataset

# With none of these, a follow-up that changes nothing was not understood.
_MAY_REPEAT: tuple[Role, ...] = (
    *("identifier", "event", "trait", "time", "count", "diagnose", "export", "when", "logs", "lines", "row"),
    *("lasting", "sorted", "split", "rank", "levels", "noun", "all", "everywhere"),
)
_HOURLY_UP_TO = timedelta(days=3)


class Composer:
    def __init__(
        self, text: str, spans: Spans, memory: Memory | None, now: datetime, data: Dataset, *, names_zone: bool = False
    ) -> None:
        self._memory = memory
        self._now = now
        self._data = data
        self._names_zone = names_zone
        if memory:
            spans = with_new_value(with_topic(_without_rows(spans, memory), memory.query), memory, data.catalogue, now)
        last = memory.query if memory else None
        spans = with_earlier_events(with_numbers_named(spans, last, data.catalogue), last)
        spans = with_rankings_nested(spans, lambda inner: Composer(text, inner, None, now, data).compose())
        spans, self._part = (
            shares.whole_and_part(spans, in_thread=bool(memory)) if having(spans, "share") else (spans, [])
        )
        self.sentence = Sentence(text, spans)
        self._scopes = ScopeReader(self.sentence, memory, data)
        self.base: Query | None = None  # the question that this one follows on from
        self.draft = Draft(self.sentence, Select(zone=str(now.tzinfo), dataset=data.name))

    def compose(self) -> Query:
        sentence, draft = self.sentence, self.draft
        if sentence.has("definition"):
            return self._definition()
        named = self._named()
        those = self._scopes.those() if self.base else None
        pointed = [scope for scope in (*named, those) if scope and is_scope(scope) and not scope.excluded]
        scope_types = [scope.column for scope in pointed or (self.base.scopes if self.base else ())]
        output, words = read_output(sentence, self.base, scope_types, self._data.catalogue)
        self._keep(output, those, pointed)
        earlier = draft.query
        draft.show(output, [*words, *words_of_the_output(sentence, output)])
        self._read_scopes(named, output)
        self._read_conditions(output)
        read_period(draft, sentence, earlier, self._now)
        query = self._settled(self._with_share(draft.query))
        check_answerable(query, sentence, self.base, self._data.knowledge)
        check_all_are_spent(sentence, draft.spent, query)
        may_repeat = sentence.has(*_MAY_REPEAT) or sentence.says("switch", "again", "redo", "rerun", "repeat")
        if self._memory and query == self._memory.query and not may_repeat:
            raise unclear("I can't tell what to change in the last question. Can you say it another way?")
        return query

    def _definition(self) -> Query:
        if self.sentence.has("identifier", "event", "trait", "time", "count", "rank", "diagnose"):
            raise unclear("That is two questions in one. Can you ask them one at a time?")
        terms = (term for span in having(self.sentence.spans, "definition") for term in span.value)
        return Define(terms=tuple(dict.fromkeys(terms)), zone=self.draft.query.zone, dataset=self._data.name)

    def _named(self) -> list[Is]:
        """The scopes that the sentence names or points at. They also settle whether it is a follow-up."""
        sentence, scopes = self.sentence, self._scopes
        named = scopes.named()
        has_a_part = bool(having(self._part, "event", "trait", "identifier"))
        if self._memory and is_follow_up(sentence, named, self._memory, has_a_part=has_a_part):
            self.draft.query = last = shares.unfolded(self._memory.query)
            self.base = without_dropped(last, sentence)
            self.draft.become(self.base, sentence.places("undo", "whichever", "everywhere", "all_time", "everything"))
        elif not (has_a_part and (sentence.has("everywhere") or having(self._part, "trait"))):
            check_stands_alone(sentence)
        named += scopes.pointed_at()
        if self.base and sentence.has("diagnose") and not (named or sentence.has("those", "everywhere")):
            named = scopes.found() or scopes.latest_modem() * ("card" in sentence.values("diagnose"))
        for place_type in sentence.values("container"):
            named = scopes.containing(named or (self.base.scopes if self.base else ()), place_type)
        if self._memory and sentence.has("other") and sentence.has("it") and not sentence.has("container", "add"):
            named += scopes.the_one_before(named)
        return named

    def _keep(self, output: Query, those: Is | None, pointed: list[Is]) -> None:
        """Leaves in the draft what is kept of the last question."""
        sentence, base, draft = self.sentence, self.base, self.draft
        kept: Query = Select((those,) if those else ())
        if base and not asks_about_wiring(sentence, output, base, pointed):
            kept = incidents.beyond_one(among_those(those, base, sentence, output), output)
            kept = findings.carried_over(kept, output, sentence, self._data.knowledge)
            if self._names_zone and not sentence.items("time") and base.windows:
                raise unclear("Should the window move to that zone? If so, ask again with the time and the zone.")
            assert self._memory
            if self._outlasts_the_period(output, base, self._memory):
                kept = kept.during()
            if incident := self._scopes.picked_incident or incidents.implied_incident(
                sentence, output, base, self._memory
            ):
                kept = incidents.within(incident, kept, output, sentence, self._data.coverage.first)
        if self._names_zone or sentence.items("time"):
            draft.query = draft.query.but(zone=str(self._now.tzinfo))
        if row := self._scopes.picked_row or self._the_winner(output):
            is_to_blame = self._memory and self._memory.incident and self._memory.incident.entity == row[1]
            is_of_the_fleet = (
                row[0].startswith(LABEL) and lists_things(output) and not sentence.has("event", "affected")
            )
            is_of_the_fleet &= sentence.has("it", "wired")
            kept = _within_row(Select() if (is_to_blame or is_of_the_fleet) and not those else kept, *row, self._now)
        draft.become(kept, [index for item in sentence.items("those", "row") for index in item.words])

    def _outlasts_the_period(self, output: Query, base: Query, memory: Memory) -> bool:
        """ "How many outages?" and "when was its last T3?" cover all that is stored."""
        sentence = self.sentence
        if sentence.has("those", "then", "same"):
            return False
        is_of_history = incidents.is_of_incidents(output) and (isinstance(output, Select) or output.limit == 1)
        asks_for_the_last = sentence.has("latest") and sentence.has("event") and not base.lines and not base.having
        goes_by_day = sentence.has("event") and BY_DAY in output.group_by
        was_of_one = ELEMENT in map(column_of, base.where) and sentence.has("latest", "earliest", "extreme")
        is_of_another = any(item.span.value not in base.lines for item in sentence.items("event"))
        if sentence.has("when") and sentence.has("latest") and sentence.has("it", "row") and is_of_another:
            return True
        return (is_of_history and (memory.is_period_by_default or was_of_one)) or (
            (asks_for_the_last or goes_by_day) and readings.is_of_readings(base)
        )

    def _the_winner(self, output: Query) -> tuple[str, str] | None:
        """After "which node had the most T3s?", "which modems?" are that node's."""
        base, table = self.base, self._memory and self._memory.table
        if not (base and table and form_of(base) is Form.RANKING and len(table.names) == 1):
            return None
        asks_what_kind = (
            output.subject == KIND and self.sentence.has("which", "split") and not self.sentence.has("time")
        )
        leaves_it = self.sentence.has("identifier", "it", "row", "those", "switch", "everywhere", "all")
        leaves_it |= self.sentence.has("event") and not asks_what_kind
        is_of_another = output.subject != table.subject or bool(output.columns)
        is_a_closer_look = (form_of(output) is Form.LIST or asks_what_kind) and is_of_another
        is_a_closer_look &= table.subject == base.subject
        return (table.subject, table.names[0]) if is_a_closer_look and not leaves_it else None

    def _read_scopes(self, named: list[Is], output: Query) -> None:
        sentence, draft = self.sentence, self.draft
        is_yes_or_no = sentence.role(0) in ("is", "has") and not sentence.has("noun", "who", "event")
        if form_of(output) is Form.LIST and is_yes_or_no and len({scope.column for scope in named}) > 1:
            named = [scope for scope in named if scope.column != output.subject]  # "is X on Y?" asks where X is
        words = [index for item in sentence.items("identifier", "it") for index in item.words]
        draft.become(with_scopes(draft.query, named, self._scopes.either, sentence), words)
        traits = sentence.items("trait")
        names_a_street = any(self._data.catalogue[label].is_address for label in sentence.labels)
        if names_a_street and not sentence.has("those", "only", "narrow", "identifier", "it", "row", "except"):
            draft.become(draft.query.with_scopes(scope for scope in draft.query.scopes if scope.excluded), ())
        subject = self._data.knowledge.entities.get(output.subject or "")
        if output.subject and subject and subject.is_place and lists_things(output):
            for item, of_all in said_of_every_modem(traits, sentence, output.subject).items():
                draft.change((), (of_all,) * (of_all not in draft.query.where), item.words)
                traits.remove(item)
        shown = output.columns if isinstance(output, Select) and sentence.asks_which_label else ()
        earlier = tuple(p for p in draft.query.among if not is_scope(p))
        wanted = with_traits(earlier, [item for item in traits if dimension(item.span.value) not in shown], sentence)
        draft.change(earlier, wanted, [index for item in traits for index in item.words])

    def _read_conditions(self, output: Query) -> None:
        sentence, draft, knowledge = self.sentence, self.draft, self._data.knowledge
        old = base = Conditions.of(draft.query)
        reader = ConditionReader(sentence, output, knowledge, self._scopes.resolve)
        _check_worst_is_clear(sentence, self.base)
        if not base.where and _means_faults(sentence, output):
            base = Conditions(of_kind(*knowledge.fault_kinds))
        if base.having and not base.lines and sentence.has("those") and sentence.items("event"):
            added = reader.read(Conditions())  # the earlier thresholds say who "those" are, and stay as they were
            if lists_things(output):
                added = Conditions(having=added.as_having(base.per or MODEM))
            new = replace(added, having=base.having + added.having)
        else:
            new = reader.read(base)
        draft.change(old.where, new.where, reader.words)

    def _with_share(self, query: Query) -> Query:
        if not isinstance(query.measure, Share):
            return query
        if self.sentence.has("share"):
            part = self._read_part(query)
            inherited = self.base.among if self.base and not self.sentence.has("those") else ()
            retested = (p for p in inherited if not is_scope(p) and dimension(p) in map(dimension, part))
            whole = [item.span.value for item in self.sentence.items("event", "trait") if self.sentence.has("same")]
            return shares.with_part(query.without(*retested), part, whole)
        assert self._memory
        return shares.refolded(query, self._memory.query)

    def _read_part(self, query: Query) -> Where:
        """It is read as a question of its own: how many of the whole are so."""
        pointers = [span for span in having(self._part, "it") if span.value]
        pointed = ScopeReader(Sentence(self.sentence.text, pointers), self._memory, self._data).pointed_at()
        part = [span for span in self._part if span not in pointers]
        if not having(part, "event", "trait", "identifier", "time", "row", "bounds"):
            return tuple(pointed)
        assert isinstance(query.measure, Share)
        asking = self._part[0].but(role="count", value=None, words="how many", end=self._part[0].start)
        counted = counted_column(query)
        head = asking.but(role="noun", value=counted, plural=True) if counted else asking.but(role="logs")
        reader = Composer(self.sentence.text, [asking, head, *part], None, self._now, self._data)
        where = reader.compose().where
        self.draft.edits += [edit for edit in reader.draft.edits if edit.type == "add"]
        return (*where, *pointed)

    def _settled(self, query: Query) -> Query:
        sentence = self.sentence
        query = readings.settled(incidents.settled(query, sentence, self.base), sentence, self._now)
        if isinstance(query, Diagnose):
            return normalised(findings.fitted(self._with_all_time(query), sentence, self._data))
        query = _with_labels_shown(query, sentence)
        query = readings.by_polled_channel(readings.with_polled_levels(query, sentence, self._data), self._data)
        if sentence.has("export") and form_of(query) is Form.NUMBER and isinstance(query.measure, Count | Distinct):
            query = query.but(group_by=(query.subject,) if query.subject else (), measure=None, limit=None)
        if sentence.has("export") and form_of(query) is Form.LINES and not sentence.has("number"):
            query = query.but(limit=MAX_ROWS)
        by_time = BY_HOUR if OVER_TIME in query.group_by and self._span_of(query.windows) <= _HOURLY_UP_TO else BY_DAY
        return normalised(query.but(group_by=tuple(by_time if c == OVER_TIME else c for c in query.group_by)))

    def _with_all_time(self, query: Diagnose) -> Diagnose:
        """With no window a finding covers only recent logs, so "ever", or "why?" of all the logs, must name them."""
        explains_all = isinstance(self.base, Select) and covers_all_time(self.base) and bool(self.base.lines)
        asked = self.sentence.values("diagnose")
        is_asked_for = self.sentence.has("all_time") or "earlier" in asked or (explains_all and "why" in asked)
        is_asked_for |= asked == {"incident"} and not (self.base or query.limit) and _asks_for_history(self.sentence)
        if query.windows or not is_asked_for or not (first := self._data.coverage.first):
            return query
        return query.during(Window(start=first.replace(second=0, microsecond=0)))

    def _span_of(self, windows: tuple[Window, ...]) -> timedelta:
        coverage = self._data.coverage
        start = (windows[0].start if windows else None) or coverage.first or self._now
        return ((windows[-1].end if windows else None) or coverage.last or self._now) - start


def _without_rows(spans: Spans, memory: Memory) -> Spans:
    """After a count of events, "the last one" is the latest of them. After a place, "that outage" is the one there."""
    meant: dict[int, tuple[Role, str | None]] = {}
    has_rows = memory.table and not (having(spans, "when") and form_of(memory.query) is Form.NUMBER)
    if memory.query.lines and not (has_rows or memory.incidents):
        meant |= {LAST_ROW: ("latest", None), 1: ("earliest", None)}
    if memory.query.scopes and not memory.incidents and having(spans, "when", "lasting"):
        meant[THE_INCIDENT] = ("diagnose", "incident")
    return [
        s.but(role=meant[s.value][0], value=meant[s.value][1]) if s.role == "row" and s.value in meant else s
        for s in spans
    ]


def _with_labels_shown(query: Query, sentence: Sentence) -> Query:
    """In "X, business or residential?" the label is shown, and rules nothing out."""
    if not (form_of(query) is Form.LIST and query.subject == MODEM and len(values_of(MODEM, query.where)) == 1):
        return query
    shown = {*query.columns, *(() if query.lines else sentence.labels)}
    asked = {p: column for p in query.where if (column := column_of(p) or "") in shown and column.startswith(LABEL)}
    return query.without(*asked).but(columns=tuple(dict.fromkeys((*query.columns, *asked.values()))))


def _asks_for_history(sentence: Sentence) -> bool:
    """ "List the outages" and "has X had an outage?", where "any outages?" is about the last day."""
    return (
        sentence.has("all", "the", "logs", "count")
        or sentence.says("which", "list")
        or sentence.spans[0].words in ("has", "have")
    )


def _within_row(query: Query, column: str, name: str, now: datetime) -> Query:
    if length := bucket_length(column):
        return query.during(bucket_window(length, name, now))
    others = (p for p in query.where if isinstance(p, Is) and p.column == column and not p.excluded)
    return query.without(*others).narrowed(Is(column, (name,)))


def _check_worst_is_clear(sentence: Sentence, base: Query | None) -> None:
    """After percentages, "the worst" is one of them, but which end is not said."""
    is_of_shares = form_of(base) is Diagnosis.AVAILABILITY or (base and isinstance(base.measure, Share))
    if is_of_shares and "worst" in sentence.values("rank") and not sentence.has("noun", "offender", "event"):
        raise unclear("Worst by what? Say “lowest” or “highest” for these figures, or “most faults”.")


def _means_faults(sentence: Sentence, output: Query) -> bool:
    """ "Worst" and a bare "top" rank modems and places by faults. Of a field, only "worst" does."""
    styles = sentence.values("rank")
    if (
        sentence.states
        or isinstance(output.measure, Aggregate)
        or form_of(output) in (Diagnosis.INCIDENTS, Diagnosis.REPAIRS, Diagnosis.AVAILABILITY)
    ):
        return False
    names_events = any(
        dimension(item.span.value) in (KIND, "severity", "event_id", "raw")
        for item in sentence.wanted("event")
        if item.span.value
    )
    if not styles or "busiest" in styles or sentence.has("logs", "lines") or names_events:
        return False
    if (
        isinstance(output, Select)
        and is_of_line(output.group_by[-1] if output.group_by else KIND)
        and output.subject != KIND
    ):
        return sentence.says("rank", "worst")
    if sentence.wanted("event"):
        return "worst" in styles
    return isinstance(output.measure, Count | Rate | None) or (
        isinstance(output.measure, Distinct) and (sentence.has("affected") or "worst" in styles)
    )
